//! Data in an `Arc`: written once, and after that by number.

use super::{Read, Reader, Shared, Store, Writer, broken, ensure};
use crate::LoadError;
use crate::stored::Place;
use std::sync::Arc;

/// The value follows, and takes the next number once it has ended.
const NEW: u8 = 0;
/// The number of an earlier part follows.
const EARLIER: u8 = 1;
/// An asset's name and checksum follow, and the number of a part of it. The asset takes the next number.
const IN_NEW_ASSET: u8 = 2;
/// The number of an earlier asset follows, and that of a part of it.
const IN_EARLIER_ASSET: u8 = 3;

/// Deeper than kke nests, and shallow enough for any stack.
const DEEPEST: u32 = 12;

impl<T: Store + Send + Sync + 'static> Store for Arc<T> {
    fn write(&self, out: &mut Writer) {
        let address = Self::as_ptr(self).addr();
        if let Some(&place) = out.assets.places.get(&address) {
            out.refer_to_asset(place);
        } else if let Some(&number) = out.parts.get(&address) {
            (EARLIER, number).write(out);
        } else {
            NEW.write(out);
            T::write(self, out);
            out.parts.insert(address, out.parts.len() as u32);
            out.collected.iter_mut().for_each(|collected| collected.push(self.clone()));
        }
    }

    fn read(input: &mut Reader) -> Read<Self> {
        let tag = input.take()?;
        if tag != NEW {
            return Ok(input
                .referred_to(tag)?
                .downcast()
                .map_err(|_| broken("a shared part must be of its field's type"))?);
        }
        ensure(input.depth < DEEPEST, "shared parts must not nest without end")?;
        input.depth += 1;
        let value = Self::new(input.take()?);
        input.depth -= 1;
        input.parts.push(value.clone());
        Ok(value)
    }
}

impl Writer<'_> {
    fn refer_to_asset(&mut self, Place { entry, part }: Place) {
        if let Some(&number) = self.named.get(&entry) {
            return (IN_EARLIER_ASSET, number, part).write(self);
        }
        self.named.insert(entry, self.named.len() as u32);
        let entry = &self.assets.entries[entry];
        IN_NEW_ASSET.write(self);
        entry.name.write(self);
        (entry.checksum, part).write(self);
    }
}

impl<'a> Reader<'a> {
    fn referred_to(&mut self, tag: u8) -> Read<Shared> {
        let asset = match tag {
            EARLIER => None,
            IN_NEW_ASSET => Some(self.take_asset()?),
            IN_EARLIER_ASSET => {
                let number: usize = self.take()?;
                Some(self.named.get(number).copied().unwrap_or_default())
            }
            _ => Some(&[][..]),
        };
        let number: usize = self.take()?;
        Ok(asset.unwrap_or(&self.parts).get(number).cloned().ok_or_else(|| broken("a shared part must exist"))?)
    }

    fn take_asset(&mut self) -> Read<&'a [Shared]> {
        let (name, checksum): (String, u32) = self.take()?;
        match self.assets.by_name.get(&name).map(|&entry| &self.assets.entries[entry]) {
            Some(entry) if entry.checksum == checksum => {
                self.named.push(&entry.parts);
                Ok(&entry.parts)
            }
            Some(_) => Err(LoadError::ChangedAsset { name }.into()),
            None => Err(LoadError::MissingAsset { name }.into()),
        }
    }
}
