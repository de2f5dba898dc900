//! The reference host of kke.

fn main() {}
