//! The words that names are made of. Terms of two words are written as one.

use super::reading::{Build, Reading};
use crate::Kind::{self, Ceramic, Glass, Metal, Stone, Wood};
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// What something is made of; none for what does not break.
    Material(Option<Kind>),
    /// A noun that is a prop only with a material, such as a cube.
    Shape(Build),
    Thing {
        reading: Reading,
        /// Among the nouns of a name, the last of the highest rank is its head.
        rank: u8,
        /// Whether a material word describes only a detail of it.
        keeps_kind: bool,
    },
    Preposition,
}

/// A word of the vocabulary, in the singular.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub text: &'static str,
    pub meaning: Meaning,
}

impl Word {
    /// Whether this, as the first noun, stays the head before `last`.
    pub fn leads(&self, last: &Self) -> bool {
        LEADS.iter().any(|(heads, followers)| lists(heads, self.text) && lists(followers, last.text))
    }
}

impl Meaning {
    pub fn material(self) -> Option<Option<Kind>> {
        if let Self::Material(kind) = self { Some(kind) } else { None }
    }

    pub fn rank(self) -> Option<u8> {
        match self {
            Self::Thing { rank, .. } => Some(rank),
            Self::Shape(_) | Self::Material(_) => Some(0),
            Self::Preposition => None,
        }
    }
}

/// A noun that often names a part or a variant, and is the head only if no other noun is.
const WEAK: u8 = 1;
const PLAIN: u8 = 2;
/// A word that rules a name out wherever it stands.
const DECISIVE: u8 = 3;

const fn thing(kind: Option<Kind>, build: Build, rank: u8) -> Meaning {
    Meaning::Thing { reading: Reading { kind, build, is_post: false, noun: "" }, rank, keeps_kind: false }
}

const fn prop(kind: Kind) -> Meaning {
    thing(Some(kind), Build::Unknown, PLAIN)
}

const fn vessel(kind: Kind) -> Meaning {
    thing(Some(kind), Build::Vessel, PLAIN)
}

const fn solid(kind: Kind) -> Meaning {
    thing(Some(kind), Build::Solid, PLAIN)
}

const fn part(kind: Kind) -> Meaning {
    thing(Some(kind), Build::Unknown, WEAK)
}

const fn post(kind: Kind) -> Meaning {
    let reading = Reading { kind: Some(kind), build: Build::Unknown, is_post: true, noun: "" };
    Meaning::Thing { reading, rank: PLAIN, keeps_kind: false }
}

const fn always(kind: Kind) -> Meaning {
    let reading = Reading { kind: Some(kind), build: Build::Unknown, is_post: false, noun: "" };
    Meaning::Thing { reading, rank: PLAIN, keeps_kind: true }
}

const fn no_prop(rank: u8) -> Meaning {
    thing(None, Build::Unknown, rank)
}

const WORDS: &[(Meaning, &str)] = &[
    (Meaning::Preposition, "with w of on in and for without under"),
    (Meaning::Material(Some(Wood)), "wood wooden timber oak plywood mahogany walnut teak wicker rattan driftwood"),
    (
        Meaning::Material(Some(Stone)),
        "stone marble granite concrete cement sandstone limestone slate basalt cobblestone cobble plaster masonry \
         rocky obsidian",
    ),
    (Meaning::Material(Some(Glass)), "glass stainedglass"),
    (Meaning::Material(Some(Ceramic)), "ceramic porcelain clay terracotta pottery earthenware stoneware china"),
    (
        Meaning::Material(Some(Metal)),
        "metal metallic iron steel brass bronze copper tin aluminium aluminum chrome pewter rusty rusted chainlink \
         wire barbed corrugated",
    ),
    (Meaning::Material(None), "cardboard paper rubber plastic leather fabric wool foam straw inflatable plush"),
    (Meaning::Shape(Build::Solid), "cube sphere ball chunk piece fragment shard debris rubble sheet panel bar rod"),
    (
        vessel(Wood),
        "crate barrel keg cask chest box trunk coffin casket bucket pail tub basket hamper treasurechest toybox \
         birdhouse beehive churn trough tankard",
    ),
    (
        prop(Wood),
        "table chair stool bench desk bed bunk cot crib cradle shelf shelving bookshelf bookcase cabinet cupboard \
         wardrobe dresser drawer nightstand closet armoire sideboard credenza commode bureau hutch counter \
         countertop workbench worktable sofa couch settee armchair ottoman footstool pew throne lectern podium \
         easel pallet plank board beam log lumber firewood stump fence picket palisade gate door trapdoor ladder \
         cart wagon wheelbarrow handcart carriage chariot sled sledge boat rowboat canoe raft oar paddle rack \
         furniture piano guitar violin cello lute harp drum barricade scaffold scaffolding stall sawhorse trellis \
         catapult ballista trebuchet gallows pillory loom spinningwheel broom bat club staff bow crossbow painting \
         pictureframe cuttingboard choppingboard chessboard noticeboard blackboard chalkboard clipboard coatrack \
         coatstand hatstand tvstand bedside endtable sidetable coffeetable nighttable grandfatherclock rollingpin \
         skateboard surfboard shutter torch campfire target dummy scarecrow pergola totem vanity divider recliner loveseat futon tabletop headboard dartboard signboard whiteboard bookstand kayak dinghy outhouse doghouse kennel coop seesaw spool tiki ukulele banjo",
    ),
    (solid(Wood), "treetrunk"),
    (post(Wood), "signpost fencepost stake"),
    (part(Wood), "frame stand seat post stick tray support railing banister handrail cross"),
    (
        solid(Stone),
        "rock boulder pebble statue statuette sculpture bust pillar column obelisk monolith menhir monument \
         pedestal plinth altar tombstone gravestone headstone grave tomb sarcophagus brick cinderblock slab \
         stalagmite stalactite gargoyle idol cairn millstone grindstone sundial ore meteorite asteroid \
         jerseybarrier balustrade baluster stonewall gravemarker runestone dolmen stele moai crypt mausoleum parapet battlement buttress breezeblock",
    ),
    (prop(Stone), "fountain well birdbath fireplace hearth chimney shrine forge kiln firepit"),
    (thing(Some(Stone), Build::Solid, WEAK), "wall arch archway block ruin curb kerb"),
    (
        vessel(Glass),
        "bottle jar flask vial phial potion beaker decanter carafe tumbler wineglass shotglass testtube bulb \
         lightbulb aquarium fishtank fishbowl terrarium hourglass snowglobe demijohn champagne perfume flute snifter erlenmeyer",
    ),
    (solid(Glass), "window pane windowpane mirror windshield windscreen crystalball lens"),
    (part(Glass), "crystal gem gemstone orb"),
    (
        vessel(Ceramic),
        "vase pot urn amphora jug pitcher mug cup teacup teapot bowl flowerpot plantpot planter crock tureen ewer \
         piggybank creamer teaset pottedplant coffeepot jardiniere ramekin sugarbowl",
    ),
    (solid(Ceramic), "plate dish saucer platter ashtray"),
    (prop(Ceramic), "toilet sink basin washbasin urinal bidet bathtub bath figurine gnome crockery"),
    (
        always(Metal),
        "car rocket taxi cab sedan hatchback suv van truck lorry pickup bus ambulance jeep coupe limousine policecar \
         firetruck tractor forklift bulldozer excavator trailer motorcycle motorbike scooter bicycle bike tram \
         train locomotive helicopter airplane aeroplane aircraft vehicle stationwagon racecar spaceship rover spacecraft shuttle submarine kart buggy camper caravan minivan tanker",
    ),
    (
        prop(Metal),
        "barrier guardrail lamp lantern chandelier candelabra candlestick candleholder sconce brazier dumpster bin \
         trashcan garbagecan dustbin wastebin can canister jerrycan oildrum oilbarrel gasbottle gascylinder tank \
         extinguisher locker safe vault toolbox toolchest ammobox fusebox filingcabinet filecabinet container \
         fridge refrigerator freezer oven stove cooker microwave toaster kettle blender dishwasher washer dryer \
         machine radiator heater boiler furnace generator engine motor pump compressor transformer conditioner \
         aircon fan vent duct pipe valve faucet tap pan saucepan skillet wok cauldron cookingpot grill barbecue bbq \
         cage grate grating manhole drain bell cannon turret robot antenna satellitedish trolley shoppingcart \
         minecart helmet armor armour shield goblet chalice trophy sword dagger knife axe hatchet pickaxe hammer \
         mace spear halberd scythe sickle shovel spade rake hoe pitchfork saw wrench spanner screwdriver pliers \
         crowbar drill fork spoon ladle spatula cleaver scissors gun pistol revolver rifle shotgun key keyring keychain padlock \
         chain hook anchor horseshoe coin atm register computer monitor television tv radio laptop printer \
         telescope microscope clock scale girder watertower phonebooth spotlight floodlight flashlight headlight cutlery utensil whisk grater colander tongs mixer hood extractor turbine winch crane conveyor terminal console server camera speaker megaphone satellite drone missile bomb grenade mine blaster katana sabre saber machete gauntlet crown trumpet saxophone tuba horn gong wheelchair stretcher gurney treadmill tripod gutter drainpipe hatch meter airduct portcullis shackle cuff typewriter phone telephone payphone jukebox dispenser cooler thermos wateringcan shower",
    ),
    (solid(Metal), "anvil ingot cannonball dumbbell barbell kettlebell goldbar vise"),
    (
        post(Metal),
        "sign pole lamppost lightpost streetlight streetlamp trafficlight trafficsignal stoplight hydrant bollard \
         mailbox postbox parkingmeter flagpole billboard pylon",
    ),
    (part(Metal), "light rail wheel gear spike trap lever lock hinge handle"),
    (
        no_prop(PLAIN),
        "floor flooring ground road street pavement sidewalk path pathway terrain landscape island hill mountain \
         cliff cave crater river lake pond sea ocean waterfall puddle roof rooftop ceiling building house hut \
         cottage cabin tower castle church temple barn shed garage shop store tavern inn skyscraper apartment \
         factory warehouse windmill mill lighthouse silo bridge tunnel stair staircase stairway ramp platform \
         balcony foundation interior corridor hallway driveway highway crosswalk hangar tree bush shrub hedge plant \
         houseplant fern weed vine ivy leaf cactus mushroom reed crop palm sapling seaweed coral lilypad carpet rug \
         mat doormat curtain drape banner flag tapestry cloth towel blanket pillow cushion mattress bedroll hammock \
         awning tarp tent sack bag sandbag beanbag backpack rope net cobweb web hay haybale bale poster shirt hat \
         boot shoe glove cape cloak glasses sunglasses eyeglasses goggles planet tablet cloud sky sun moon smoke \
         explosion man woman boy girl person human knight mage wizard rogue barbarian warrior soldier zombie \
         skeleton ghost goblin orc troll dragon monster alien dog cat cow pig sheep bird wolf fox deer bear rat \
         spider snake frog balloon cone carton toiletroll toiletpaper pizzabox cerealbox shoebox tissuebox juicebox \
         lampshade bottlecap newspaper magazine sponge soap teddy",
    ),
    (
        no_prop(WEAK),
        "grass water lava snow sand dirt mud moss tile room plane fire flame horse lion step track star flower \
         tablecloth book scroll letter map card candle bone skull tire tyre food fruit vegetable apple banana bread \
         bun cheese meat steak ham burger pizza cake carrot tomato potato onion lettuce pumpkin egg sausage donut \
         cookie sandwich chicken fish wheat corn",
    ),
    (no_prop(DECISIVE), "character chr npc fx vfx particle effect decal skybox skydome collider collision"),
];

/// Words that are often run together with a noun.
const MODIFIERS: &str = "big small large tall short long wide old new half broken open closed empty full round square \
                         mini low high top side end set pile stack red blue green white black brown";

/// Kits name the family first, as in `wall_window` and `lamp_street`. These nouns stay the head before those.
const LEADS: &[(&str, &str)] = &[
    (
        "wall floor ground road street roof terrain cliff building bridge stair",
        "window door gate rock pebble boulder brick slab plank board beam grate grating drain pillar column",
    ),
    ("banner flag", "shield sword axe skull"),
    (
        "lamp light lantern sign door window gate fence chair bench table desk bed fan clock vent pipe pillar column \
         statue barrier railing",
        "floor ground road street ceiling roof house building castle church temple shop store tavern inn tower \
         garage barn interior bridge stair man woman knight dragon dog cat fox skull",
    ),
    ("crate box barrel chest shelf table rack", "bottle potion plate book coin sword gun rock brick can jar"),
];

pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

pub(super) fn lookup(word: &str) -> Option<Word> {
    // A hash table keeps a pointer to its middle, which leak checkers report in a C host.
    static BY_WORD: LazyLock<BTreeMap<&str, Meaning>> = LazyLock::new(|| {
        WORDS.iter().flat_map(|&(meaning, words)| words.split_whitespace().map(move |word| (word, meaning))).collect()
    });
    BY_WORD.get_key_value(word).map(|(&text, &meaning)| Word { text, meaning })
}

pub(super) fn is_modifier(word: &str) -> bool {
    lists(MODIFIERS, word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_has_two_meanings() {
        let mut words: Vec<_> = WORDS.iter().flat_map(|(_, words)| words.split_whitespace()).collect();
        words.sort_unstable();
        assert_eq!(words.windows(2).filter(|pair| pair[0] == pair[1]).collect::<Vec<_>>(), [[""; 2]; 0]);
    }
}
