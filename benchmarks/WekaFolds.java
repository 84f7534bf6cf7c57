import java.io.BufferedReader;
import java.io.FileReader;
import weka.classifiers.Classifier;
import weka.core.Instances;

/** Prints the best of three warm 10-fold runs, in seconds, and the samples classified correctly. */
public class WekaFolds {
  public static void main(String[] arguments) throws Exception {
    Instances data = new Instances(new BufferedReader(new FileReader(arguments[1])));
    data.setClassIndex(data.numAttributes() - 1);
    double best = Double.MAX_VALUE;
    int correct = 0;
    for (int run = 0; run < 4; run++) {
      long start = System.nanoTime();
      correct = 0;
      for (int fold = 0; fold < 10; fold++) {
        Instances training = new Instances(data, 0);
        for (int row = 0; row < data.numInstances(); row++) {
          if (row % 10 != fold) training.add(data.instance(row));
        }
        Classifier model = Classifier.forName(arguments[0], new String[0]);
        model.buildClassifier(training);
        for (int row = fold; row < data.numInstances(); row += 10) {
          if (model.classifyInstance(data.instance(row)) == data.instance(row).classValue()) correct++;
        }
      }
      if (run > 0) best = Math.min(best, (System.nanoTime() - start) / 1e9);
    }
    System.out.println(best + " " + correct);
  }
}
