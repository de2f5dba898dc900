//! What a model's name says about it.

mod vocabulary;

use crate::Kind;
use vocabulary::{Meaning, lookup};

/// Whether a thing is hollow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Build {
    #[default]
    Unknown,
    Vessel,
    Solid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reading {
    pub kind: Option<Kind>,
    pub build: Build,
    /// Whether it is planted in the ground.
    pub is_post: bool,
}

/// The kind of prop that a model's name or path suggests; none for what should not break or says nothing.
///
/// The name is read word by word. Its head noun says whether it is a prop, and a material word
/// says what that is made of.
///
/// ```
/// use kke_fracture::{Kind, guess_kind};
///
/// assert_eq!(guess_kind("SM_Prop_Crate_01"), Some(Kind::Wood));
/// assert_eq!(guess_kind("metalCrate"), Some(Kind::Metal));
/// assert_eq!(guess_kind("Floor_Lamp"), Some(Kind::Metal));
/// assert_eq!(guess_kind("stone_floor"), None);
/// assert_eq!(guess_kind("Crater"), None);
/// ```
pub fn guess_kind(name: &str) -> Option<Kind> {
    read(name).kind
}

pub(crate) fn read(name: &str) -> Reading {
    let meanings = meanings(&words(name));
    // What follows "with" or "on" is something else: a table with plates is a table.
    let mut phrases = meanings.split(|meaning| *meaning == Meaning::Preposition);
    phrases.find_map(read_phrase).unwrap_or_default()
}

fn read_phrase(meanings: &[Meaning]) -> Option<Reading> {
    let material = meanings.iter().find_map(|meaning| meaning.material());
    // The last noun is the head, unless it only names a part or a variant of the one before.
    let firmest = meanings.iter().filter_map(|meaning| meaning.firmness()).max()?;
    let head = meanings.iter().rfind(|meaning| meaning.firmness() == Some(firmest))?;
    Some(match *head {
        Meaning::Thing { reading, keeps_kind, .. } => {
            let kind = reading.kind.map(|own| material.filter(|_| !keeps_kind).unwrap_or(Some(own)));
            Reading { kind: kind.flatten(), ..reading }
        }
        Meaning::Blank(build) => Reading { kind: material.flatten(), build, is_post: false },
        Meaning::Material(_) | Meaning::Preposition => Reading { kind: material.flatten(), ..Reading::default() },
    })
}

/// The lower-case words of a file's stem, parted at every change of case and every other character.
fn words(name: &str) -> Vec<String> {
    let file = name.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(name);
    let letters: Vec<char> = file.chars().collect();
    let mut words = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let follows_lower = at > 0 && letters[at - 1].is_lowercase();
        let leads_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || leads_lower)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The meanings of the words that have one. Two words may make one term, and one word may hold two.
fn meanings(words: &[String]) -> Vec<Meaning> {
    let (mut meanings, mut rest) = (Vec::new(), words);
    while let [word, after @ ..] = rest {
        rest = after;
        if let Some(term) = after.first().and_then(|next| singular(&format!("{word}{next}"))) {
            meanings.push(term);
            rest = &after[1..];
        } else if let Some(meaning) = singular(word) {
            meanings.push(meaning);
        } else {
            meanings.extend(compound(word).into_iter().flatten());
        }
    }
    meanings
}

fn singular(word: &str) -> Option<Meaning> {
    const ENDINGS: [(&str, &str); 6] = [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe")];
    ENDINGS.iter().find_map(|(plural, single)| lookup(&format!("{}{single}", word.strip_suffix(plural)?)))
}

/// A word written as one, such as "winebarrel". Short halves must both be known, so that a carpet holds no car.
fn compound(word: &str) -> Vec<Option<Meaning>> {
    const LONGEST: usize = 32;
    let cuts = (3..word.len().saturating_sub(2)).filter(|&at| word.len() <= LONGEST && word.is_char_boundary(at));
    let halves = cuts.map(|at| (at, singular(&word[..at]), singular(&word[at..])));
    let is_sound = |(at, front, back): &(usize, Option<Meaning>, Option<Meaning>)| match (front, back) {
        (Some(Meaning::Preposition), _) | (_, Some(Meaning::Preposition)) => false,
        (Some(_), Some(_)) => true,
        (None, Some(_)) => word.len() - at >= 5 && !word.ends_with("table") || vocabulary::is_modifier(&word[..*at]),
        (Some(_), None) => vocabulary::is_modifier(&word[*at..]),
        (None, None) => false,
    };
    halves.into_iter().find(is_sound).map_or(Vec::new(), |(_, front, back)| vec![front, back])
}
