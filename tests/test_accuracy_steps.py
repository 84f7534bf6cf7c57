from core.examples import load_example
from core.validation import FoldInput
from core.workspace import Cache
from core.workspace.steps import accuracy as accuracy_steps


def test_one_more_method_reuses_the_folds_and_the_other_methods():
    cache, data, design = Cache(), load_example("colon"), accuracy_steps.Design("class", repeats=1)
    for methods in (["IBL"], ["IBL", "SVM"]):
        accuracy_steps.comparison(cache, FoldInput(data), design, methods)
    assert (cache.computed["accuracy.fold_plan"], cache.computed["accuracy.predictions"]) == (1, 2)
