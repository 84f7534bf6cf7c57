"""Everyday words and units that are also symbols or aliases of genes."""

_WORDS = """
ache act aft age ago aid aids aim air aka alien all am amid an anova ant ape apex app apple apps
apt arc arch are arm arms art arts as ash ask at ate atopy aura avid bad bag ban bank bar bars base
bat bean best bet bid big bike bit bite blame blast boat bomb boss box bp bright bug but cables cage
call calm camel cameo camp can cap caps car cardinal care carp cars cash cast cat cats cava cease
cell chasm chat chia chip chop chops cis clamp clan clip clock clove cocoa cod coil comet cope cord
cot cox cramp crash crest crop cryptic cup cut damage dams dance danger deepest delta digit dip do
doors dragon dream duet duo ears eat eg ego end envelope era eras et exodus eye face fact fad fan
fast fat fate fats feat find fir fire fish fix flame flap flash flip flower flu foe fog for fry fur
gap gas gem genesis get gilt glow go goat gov grail grasp great grid grip grit gum had has hash hat
he heel held helix hint hip his hit hits hole hop hot hr hrs hub ice iceberg if ii impact in inn
iris is itch iv jet kid killer kin kit km lab lag lamp lap large lax led lets light lime limit lip
lit lobe lotus mail mall map maps march mark mask mass mast mat max me melt memo men mend met mg
mica mice min mink minor mint miss mist mix ml mol ms mud musk nail nap nest net nets nm nobody
nodal not nov nuance nude nut oat odd of on opt out oval pace pad palm pan panda pap par particle
past pasta pen per permit pg pick pigs pike pilot pin pinch pins pit plane poem pole poll post prey
prism pros prune race rage rain ram ramp ran rank ray red ref rest rifle rig rim ring rod sac sacs
sag sage salsa sang sap sat scar scraps sea secret sell sera sesame set sex shank sharp she ship
shot simple sin sink sit skip sky slack slick slim slug smile snail snap snare sod soft solo son
soul spa spam spasm spatial spice spin splash spot spp spring spurt stamp star staring stars steep
step sting stop strap swap tactile tag tail talk tango tank tap tape taps tar task tax ten theta tie
tied timeless tip to toll top toss trade trail traits trance trap trek trio trip tris truss tube tug
tuna tweak twist type up ups van verge via wars warts was wash wasp wave wire wish yes yrs zip
"""

ORDINARY_WORDS = frozenset(_WORDS.split())
"""In prose they name a gene only where both their capitals and the tagger say so."""
