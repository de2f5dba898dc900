//! The GLB container: a JSON document and one binary buffer.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// What an accessor is for, which decides what the standard asks of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Positions,
    Attribute,
    KeyTimes,
    KeyValues,
}

#[derive(Default)]
pub(super) struct Container {
    /// The top-level arrays by name. The standard forbids empty ones, so each begins with its first entry.
    arrays: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
}

impl Container {
    /// Appends to a top-level array, and returns the index.
    pub fn push(&mut self, array: &'static str, entry: Value) -> usize {
        let entries = self.arrays.entry(array).or_default();
        entries.push(entry);
        entries.len() - 1
    }

    /// How many entries a top-level array has.
    pub fn count(&self, array: &str) -> usize {
        self.arrays.get(array).map_or(0, Vec::len)
    }

    pub fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend_from_slice(bytes);
        pad(&mut self.buffer, 0);
        self.push("bufferViews", view)
    }

    pub fn add_floats<const N: usize>(&mut self, elements: impl IntoIterator<Item = [f32; N]>, usage: Usage) -> usize {
        let elements: Vec<[f32; N]> = elements.into_iter().collect();
        let bytes: Vec<u8> = elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let view = self.add_view(&bytes, matches!(usage, Usage::Positions | Usage::Attribute).then_some(ARRAY_BUFFER));
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let mut accessor =
            json!({ "bufferView": view, "componentType": FLOAT, "count": elements.len(), "type": shape });
        if matches!(usage, Usage::Positions | Usage::KeyTimes) {
            let extreme = |pick: fn(f32, f32) -> f32| -> Value {
                (0..N).map(|axis| elements.iter().map(|element| element[axis]).reduce(pick)).collect()
            };
            accessor["min"] = extreme(f32::min);
            accessor["max"] = extreme(f32::max);
        }
        self.push("accessors", accessor)
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        let bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let view = self.add_view(&bytes, Some(ELEMENT_ARRAY_BUFFER));
        let count = indices.len();
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" }),
        )
    }

    pub fn add_joints(&mut self, joints: &[[u16; 4]]) -> usize {
        let bytes: Vec<u8> = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()).collect();
        let (view, count) = (self.add_view(&bytes, Some(ARRAY_BUFFER)), joints.len());
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "count": count, "type": "VEC4" }),
        )
    }

    /// The file, with every node that has no parent at the root of its one scene.
    pub fn finish(mut self) -> Vec<u8> {
        let mut document = json!({ "asset": { "version": "2.0", "generator": "kke-demo" } });
        if let Some(nodes) = self.arrays.get("nodes") {
            let children = nodes.iter().filter_map(|node| node["children"].as_array()).flatten();
            let children: BTreeSet<u64> = children.filter_map(Value::as_u64).collect();
            let roots: Value = (0..nodes.len() as u64).filter(|node| !children.contains(node)).collect();
            document["scene"] = self.push("scenes", json!({ "nodes": roots })).into();
            self.push("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        for (name, entries) in self.arrays {
            document[name] = entries.into();
        }
        let mut text = document.to_string().into_bytes();
        pad(&mut text, b' ');

        let mut chunks = Vec::new();
        for (tag, data) in [(b"JSON", text), (b"BIN\0", self.buffer)].iter().filter(|(_, data)| !data.is_empty()) {
            chunks.extend([&(data.len() as u32).to_le_bytes()[..], &tag[..], data].concat());
        }
        let header = [*b"glTF", 2u32.to_le_bytes(), (chunks.len() as u32 + 12).to_le_bytes()];
        [header.as_flattened(), &chunks].concat()
    }
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
