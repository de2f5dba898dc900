//! Reading a bone's name word by word.

use super::Side;

/// Words that mark a control, a socket or a duplicate rather than a part of the body.
const HELPER_WORDS: &[&str] = &[
    "ik",
    "fk",
    "pole",
    "target",
    "ctrl",
    "control",
    "mch",
    "org",
    "vis",
    "wgt",
    "twist",
    "roll",
    "tweak",
    "socket",
    "slot",
    "helper",
    "collider",
    "corrective",
];

/// The words of a bone's name in lower case, without its namespace, its numbers and its side.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoneName {
    words: Vec<String>,
    side: Option<Side>,
}

impl BoneName {
    /// Splits at punctuation, digits and changes of case: `mixamorig:LeftUpLeg` is "up leg" on the left.
    pub fn new(name: &str) -> Self {
        let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
        let mut words = vec![String::new()];
        for (at, letter) in letters.iter().enumerate() {
            let after_lower = at > 0 && letters[at - 1].is_lowercase();
            let before_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if !letter.is_alphabetic() || letter.is_uppercase() && (after_lower || before_lower) {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
                word.extend(letter.to_lowercase());
            }
        }
        let mut side = None;
        for word in &mut words {
            for (short, long, named) in [("l", "left", Side::Left), ("r", "right", Side::Right)] {
                if let Some(remainder) = if word == short { Some("") } else { word.strip_prefix(long) } {
                    (side, *word) = (Some(named), remainder.to_owned());
                }
            }
        }
        words.retain(|word| !word.is_empty());
        Self { words, side }
    }

    /// The side that the name gives.
    pub fn side(&self) -> Option<Side> {
        self.side
    }

    /// Whether one of `terms` is a word of the name, or two neighbouring words run together.
    pub fn has(&self, terms: &[&str]) -> bool {
        terms.iter().any(|&term| {
            self.words.iter().any(|word| word == term)
                || self.words.windows(2).any(|pair| term.strip_prefix(&pair[0]) == Some(&pair[1]))
        })
    }

    /// Whether it names a control, a socket or a duplicate.
    pub fn is_helper(&self) -> bool {
        self.has(HELPER_WORDS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_way_of_writing_a_left_upper_leg() {
        for name in ["J_Bip_L_UpperLeg", "leftUpperLeg", "upperleg.l", "rig:Left_UpperLeg", "LUpperLeg", "LEFTUPPERLEG"]
        {
            let read = BoneName::new(name);
            assert!(read.has(&["upperleg"]) && read.side() == Some(Side::Left), "{name}: {read:?}");
        }
    }

    #[test]
    fn matches_whole_words_only() {
        assert!(!BoneName::new("Forearm").has(&["ear", "arm"]));
        assert!(BoneName::new("kneeIK.l").is_helper() && BoneName::new("IKFoot").is_helper());
    }
}
