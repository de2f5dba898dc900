//! Prints the hash of each scene.

fn main() {
    print!("{}", kke_hashes::report());
}
