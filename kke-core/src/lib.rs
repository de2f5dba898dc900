//! Plain data and traits that the kke physics crates share.
