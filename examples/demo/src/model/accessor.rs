//! Reads glTF accessors: strided, quantised or sparse. The `gltf` crate's own reader panics on broken ones.

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;

use super::{GltfFile, Parsed};

/// A sparse accessor's count is not bounded by the size of the file, so it needs a limit.
const MAX_ELEMENTS: usize = 1 << 26;

/// Where a run of elements lies in a buffer view.
struct Run<'a> {
    view: gltf::buffer::View<'a>,
    offset: usize,
    count: usize,
    components: usize,
    data_type: DataType,
}

impl GltfFile {
    /// The elements of an accessor with `N` components, normalised if it says so.
    pub fn floats<const N: usize>(&self, accessor: &Accessor) -> Parsed<Vec<[f32; N]>> {
        let largest = match accessor.data_type() {
            DataType::I8 => f64::from(i8::MAX),
            DataType::U8 => f64::from(u8::MAX),
            DataType::I16 => f64::from(i16::MAX),
            DataType::U16 => f64::from(u16::MAX),
            DataType::U32 | DataType::F32 => 1.0,
        };
        let convert = |value: f64| if accessor.normalized() { (value / largest).max(-1.0) } else { value } as f32;
        Ok(self.elements(accessor)?.into_iter().map(|element| element.map(convert)).collect())
    }

    /// The elements of an accessor of indices or joints with `N` components.
    pub fn integers<const N: usize>(&self, accessor: &Accessor) -> Parsed<Vec<[u32; N]>> {
        Ok(self.elements(accessor)?.into_iter().map(|element| element.map(|value| value as u32)).collect())
    }

    fn elements<const N: usize>(&self, accessor: &Accessor) -> Parsed<Vec<[f64; N]>> {
        let (count, data_type) = (accessor.count(), accessor.data_type());
        let faulty = |cause: &str| format!("accessor {} {cause}", accessor.index());
        if accessor.dimensions().multiplicity() != N {
            return Err(faulty(&format!("should have {N} components")));
        }
        if count > MAX_ELEMENTS {
            return Err(faulty(&format!("has more than {MAX_ELEMENTS} elements")));
        }
        let read = |run: Run| self.numbers(&run)?.ok_or_else(|| faulty("runs past the end of its buffer view"));
        let mut numbers = match accessor.view() {
            Some(view) => read(Run { view, offset: accessor.offset(), count, components: N, data_type })?,
            None => vec![0.0; count * N],
        };
        if let Some(sparse) = accessor.sparse() {
            let (count, indices, values) = (sparse.count(), sparse.indices(), sparse.values());
            let values = read(Run { view: values.view(), offset: values.offset(), count, components: N, data_type })?;
            let data_type = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let indices =
                read(Run { view: indices.view(), offset: indices.offset(), count, components: 1, data_type })?;
            for (index, value) in indices.into_iter().zip(values.as_chunks::<N>().0) {
                let element = numbers.as_chunks_mut().0.get_mut(index as usize);
                *element.ok_or_else(|| faulty("has a sparse index out of range"))? = *value;
            }
        }
        Ok(numbers.as_chunks().0.to_vec())
    }

    /// `None` if the run does not fit its view.
    fn numbers(&self, run: &Run) -> Parsed<Option<Vec<f64>>> {
        let element_size = run.components * run.data_type.size();
        let stride = run.view.stride().unwrap_or(element_size).max(element_size);
        let bytes = self.view_bytes(&run.view)?.get(run.offset..).unwrap_or_default();
        let elements = bytes.chunks(stride).take(run.count).filter_map(|element| element.get(..element_size));
        let components = elements.flat_map(|element| element.chunks_exact(run.data_type.size()));
        let numbers: Vec<f64> = components.map(|bytes| decode(bytes, run.data_type)).collect();
        Ok((numbers.len() / run.components == run.count).then_some(numbers))
    }
}

fn decode(bytes: &[u8], data_type: DataType) -> f64 {
    let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    match data_type {
        DataType::I8 => f64::from(word as i8),
        DataType::I16 => f64::from(word as i16),
        DataType::U8 | DataType::U16 | DataType::U32 => f64::from(word),
        DataType::F32 => f64::from(f32::from_bits(word)),
    }
}
