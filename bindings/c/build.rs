//! Names the shared library, so that programs look for it by that name and not by the path that they were linked with.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android" | "freebsd") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libkke.so"),
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libkke.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
