//! A fingerprint of simulation state.

use crate::{Transform, Velocity};

/// 64-bit FNV-1a over 32-bit words. Unlike std's hashers it is fixed across machines and releases.
#[derive(Clone, Copy, Debug)]
pub struct StateHash(u64);

impl Default for StateHash {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl StateHash {
    /// Mixes in one word.
    #[inline]
    pub fn word(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
    }

    /// Mixes in a handle or another hash.
    pub fn bits(&mut self, bits: u64) {
        self.word(bits as u32);
        self.word((bits >> 32) as u32);
    }

    /// Mixes in numbers, bit for bit.
    pub fn floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.word(value.to_bits()));
    }

    /// Mixes in the place and motion of a body.
    pub fn body(&mut self, transform: &Transform, velocity: &Velocity) {
        self.floats(bytemuck::cast_slice(&[transform.position, velocity.linear, velocity.angular]));
        self.floats(&transform.rotation.to_array());
    }

    /// The fingerprint so far.
    pub fn finish(&self) -> u64 {
        self.0
    }
}
