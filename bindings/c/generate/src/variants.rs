//! kke's enums are not exhaustive, so the compiler says nothing when one gains a variant that C has no name for.

use crate::{Api, Result};
use kke_c_api::Choice;
use std::fs;
use std::path::Path;

const CRATES: [&str; 6] = ["kke-bridge", "kke-core", "kke-fem", "kke-fracture", "kke-jiggle", "kke-rigid"];

/// Refuses a mirrored choice unless some public enum of its name has just as many variants.
pub fn check(api: &Api, checkout: &Path) -> Result {
    let mut natives = Vec::new();
    CRATES.iter().try_for_each(|name| collect(api, &checkout.join(name).join("src"), &mut natives))?;
    for choice in api.mirrored.iter().filter_map(|name| api.choice(name)) {
        if !natives.iter().any(|native| native.name == choice.name && native.variants.len() == choice.variants.len()) {
            return Err(format!("Rust's `{}` has a variant that C lacks: add it at the end", choice.name).into());
        }
    }
    Ok(())
}

fn collect(api: &Api, path: &Path, found: &mut Vec<Choice>) -> Result {
    // Old file formats have frozen copies of the enums.
    if path.ends_with("format") {
        return Ok(());
    } else if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(api, &entry?.path(), found));
    }
    let text = fs::read_to_string(path)?;
    if api.mirrored.iter().any(|name| text.contains(&format!("pub enum {name} "))) {
        found.extend(syn::parse_file(&text)?.items.iter().filter_map(|item| match item {
            syn::Item::Enum(item) => Some(Choice::parse(item)),
            _ => None,
        }));
    }
    Ok(())
}
