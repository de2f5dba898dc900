//! What props of one asset, scale and anchors have in common, for as long as one of them uses it.

use super::placing;
use super::store::{Prop, PropModel};
use crate::PropDef;
use kke_core::{Result, Vec3};
use kke_fracture::Breakable;
use kke_fracture::damage::Fragment;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

/// By an asset's address and the bits of a scale. It is only looked up, so the addresses decide nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedModels(BTreeMap<(usize, [u32; 3]), Vec<Entry>>);

#[derive(Clone, Debug)]
struct Entry {
    /// Keeps another asset from taking the address.
    _asset: Weak<Breakable>,
    model: Weak<PropModel>,
    intact: Weak<Fragment>,
}

impl SharedModels {
    /// A prop with no piece yet. `props` is how many the world has.
    pub fn prop(&mut self, def: &PropDef, props: usize) -> Result<Prop> {
        if self.0.len() > 2 * props + 16 {
            self.0.retain(|_, entries| entries.iter().any(|entry| entry.model.strong_count() > 0));
        }
        let entries = self.0.entry(key(def)).or_default();
        entries.retain(|entry| entry.model.strong_count() > 0);
        let asset = match entries.iter().find_map(|entry| entry.model.upgrade()) {
            Some(model) => model.asset.clone(),
            None if def.scale == Vec3::ONE => def.asset.clone(),
            None => Arc::new(def.asset.scaled(def.scale)?),
        };
        let anchors = placing::anchors(def, &asset);
        let mut alive = entries.iter().rev().filter_map(|entry| entry.model.upgrade().zip(entry.intact.upgrade()));
        let (model, intact) = alive.find(|(model, _)| model.anchors == anchors).unwrap_or_else(|| {
            let intact = Arc::new(Fragment::new(&asset, &anchors));
            (Arc::new(PropModel::new(asset, anchors)), intact)
        });
        let prop = Prop::new(def.clone(), model, intact);
        self.offer(&prop);
        Ok(prop)
    }

    /// Lets later props share what this one has.
    pub fn offer(&mut self, Prop { def, model, intact, .. }: &Prop) {
        let (entries, model) = (self.0.entry(key(def)).or_default(), Arc::downgrade(model));
        if !entries.iter().rev().any(|entry| entry.model.ptr_eq(&model)) {
            entries.push(Entry { _asset: Arc::downgrade(&def.asset), model, intact: Arc::downgrade(intact) });
        }
    }
}

fn key(def: &PropDef) -> (usize, [u32; 3]) {
    (Arc::as_ptr(&def.asset).addr(), def.scale.to_array().map(f32::to_bits))
}
