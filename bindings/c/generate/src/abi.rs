//! `abi.txt`: what a program that is already compiled relies on. Facts may be added to it, and none may go.

use crate::{Api, Result, join};
use kke_c_api::{Role, Struct};
use std::collections::BTreeMap;

const OPENING: &str =
    "# What compiled programs rely on, with 64-bit offsets. kke-c-generate adds to it, and keeps it true.\n";

struct Layout {
    /// Each field with its type and its offset.
    fields: Vec<(String, String, usize)>,
    size: usize,
    align: usize,
}

fn layout(api: &Api, declared: &Struct) -> Layout {
    let mut whole = Layout { fields: Vec::new(), size: 0, align: 1 };
    for (name, spelled) in declared.fields.iter().flat_map(|field| field.lowered()) {
        let words = spelled.strip_prefix("[u32; ").and_then(|rest| rest.trim_end_matches(']').parse::<usize>().ok());
        let inner = api.structs.iter().find(|inner| inner.name == spelled).map(|inner| layout(api, inner));
        let (size, align) = match (spelled.as_str(), words, inner) {
            (_, Some(words), _) => (4 * words, 4),
            (_, _, Some(inner)) => (inner.size, inner.align),
            ("bool" | "u8", ..) => (1, 1),
            ("u64" | "usize", ..) => (8, 8),
            (pointer, ..) if pointer.starts_with('*') => (8, 8),
            _ => (4, 4),
        };
        let offset = whole.size.next_multiple_of(align);
        whole.fields.extend(words.is_none().then_some((name, spelled, offset)));
        (whole.size, whole.align) = (offset + size, whole.align.max(align));
    }
    Layout { size: whole.size.next_multiple_of(whole.align), ..whole }
}

/// The facts about each item. Those that are only `tolerated` are the sizes at which a definition may have ended.
fn facts(api: &Api, tolerated: bool) -> BTreeMap<String, Vec<String>> {
    let compact = |spelled: &str| spelled.replace("*const ", "*").replace("*mut ", "*");
    let choices = api.choices.iter().map(|choice| {
        let variants = choice.variants.iter().enumerate().map(|(value, (name, _))| format!("{name}={value}"));
        (choice.name.to_string(), variants.collect())
    });
    let structs = api.structs.iter().map(|declared| {
        let Layout { fields, size, .. } = layout(api, declared);
        let earlier = fields.iter().map(|field| field.2).filter(|_| tolerated && declared.role == Role::Def);
        let sizes = earlier.chain([size]).map(|size| format!("bytes={size}"));
        let places = fields.iter().map(|(name, spelled, offset)| format!("{name}:{}@{offset}", compact(spelled)));
        (declared.name.to_string(), sizes.chain(places).collect())
    });
    let functions = api.functions.iter().map(|function| {
        let parameters = join(function.lowered().iter().map(|(_, spelled)| compact(spelled)), ",");
        (function.name.to_string(), vec![format!("({parameters})")])
    });
    choices.chain(structs).chain(functions).collect()
}

pub fn describe(api: &Api) -> String {
    let lines = facts(api, false).into_iter().map(|(name, facts)| format!("{name} {}\n", facts.join(" ")));
    OPENING.to_owned() + &join(lines, "")
}

/// Refuses an API in which a fact of `pinned` no longer holds.
pub fn check(api: &Api, pinned: &str) -> Result {
    let facts = facts(api, true);
    for mut words in pinned.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace) {
        let Some(name) = words.next() else { continue };
        let (old, new) = (Vec::from_iter(words), facts.get(name).map_or(&[][..], Vec::as_slice));
        if let Some(lost) = old.iter().find(|old| !new.iter().any(|fact| fact == *old)) {
            return Err(format!("old programs rely on `{name} {lost}`: structs grow only at their ends").into());
        }
        if let Some(field) = in_old_padding(api, name, &old) {
            return Err(format!("old programs leave `{name}.{field}` unset: put a field named `padding` first").into());
        }
    }
    Ok(())
}

/// A definition's new field that lies within its old size, where an old program has no default.
fn in_old_padding(api: &Api, name: &str, old: &[&str]) -> Option<String> {
    let old_size: usize = old.iter().find_map(|fact| fact.strip_prefix("bytes="))?.parse().ok()?;
    let is_new = |field: &str| !old.iter().any(|fact| fact.split(':').next() == Some(field));
    let mut fields = layout(api, api.defs().find(|def| def.name == name)?).fields.into_iter();
    fields
        .find(|(field, _, offset)| *offset < old_size && is_new(field) && !field.starts_with("padding"))
        .map(|new| new.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grows(role: Role, old: &str, new: &str) -> bool {
        let api = |fields| {
            let item = syn::parse_str(&format!("struct Thing {{ {fields} }}")).unwrap();
            Api { structs: vec![Struct::parse(role, &item).unwrap()], ..Default::default() }
        };
        check(&api(new), &describe(&api(old))).is_ok()
    }

    #[test]
    fn a_definition_grows_only_past_its_old_end() {
        assert!(grows(Role::Def, "a: u64", "a: u64, b: f32"));
        assert!(!grows(Role::Def, "a: u64", "b: f32, c: f32, a: u64"));
        assert!(!grows(Role::Def, "a: u64, b: bool", "a: u64, b: bool, in_old_padding: f32"));
        assert!(grows(Role::Def, "a: u64, b: bool", "a: u64, b: bool, padding: u32, c: f32"));
        assert!(!grows(Role::Def, "a: f32", "a: u32"));
    }

    #[test]
    fn a_record_grows_only_into_its_spare_words() {
        assert!(grows(Role::Record, "a: f32, reserved: [u32; 3]", "a: f32, b: f32, reserved: [u32; 2]"));
        assert!(!grows(Role::Record, "a: f32, reserved: [u32; 3]", "a: f32, b: f32, reserved: [u32; 3]"));
    }
}
