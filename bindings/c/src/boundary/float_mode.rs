//! Hosts turn on flush-to-zero, change the rounding or unmask traps. kke's results need the default mode.

/// Holds this thread in the default mode, and gives the host its own back when it is dropped.
pub struct DefaultMode(register::Word);

impl DefaultMode {
    pub fn enter() -> Self {
        let hosts = register::get();
        if hosts & register::CONTROL != register::DEFAULT {
            register::set(register::DEFAULT);
        }
        Self(hosts)
    }
}

impl Drop for DefaultMode {
    fn drop(&mut self) {
        if self.0 & register::CONTROL != register::DEFAULT {
            register::set(self.0);
        }
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod register {
    use std::arch::asm;

    pub type Word = u32;
    /// All of MXCSR but the flags that say which exceptions have happened.
    pub const CONTROL: Word = 0xffc0;
    pub const DEFAULT: Word = 0x1f80;

    pub fn get() -> Word {
        let mut word = 0;
        // SAFETY: it writes only `word`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word
    }

    pub fn set(word: Word) {
        // SAFETY: Rust assumes the default mode, and does no arithmetic outside it: see `guard`.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Word = u64;
    /// FPCR holds no flags.
    pub const CONTROL: Word = Word::MAX;
    pub const DEFAULT: Word = 0;

    pub fn get() -> Word {
        let word;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn set(word: Word) {
        // SAFETY: Rust assumes the default mode, and does no arithmetic outside it: see `guard`.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// WebAssembly has one mode only. On the processors that are left, kke does not promise the same bits.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Word = u32;
    pub const CONTROL: Word = 1;
    pub const DEFAULT: Word = 0;

    pub fn get() -> Word {
        DEFAULT
    }

    pub fn set(_: Word) {}
}
