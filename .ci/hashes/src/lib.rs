//! Small scenes whose every bit must come out the same on any machine. `.ci/cross-platform` compares them.

mod scenes;

use std::error::Error;

use kke::fracture::Kind;

type Hash = Result<u64, Box<dyn Error>>;

/// A line for each scene: its name and its hash.
pub fn report() -> String {
    let bakes = [Kind::Wood, Kind::Stone, Kind::Glass, Kind::Ceramic, Kind::Metal];
    let mut results: Vec<(String, Hash)> = vec![
        ("rigid".into(), scenes::rigid()),
        ("deformable".into(), scenes::deformable()),
        ("jiggle".into(), scenes::jiggle()),
        ("jelly".into(), scenes::jelly()),
    ];
    results.extend(bakes.map(|kind| (format!("bake-{}", kind.id()), scenes::baked(kind))));
    results.extend(bakes.map(|kind| (format!("breaking-{}", kind.id()), scenes::breaking(kind))));
    results.push(("cutting".into(), scenes::cutting()));
    results.push(("driving".into(), scenes::driving()));
    results.push(("fabrics".into(), scenes::fabrics()));
    results.push(("coupled".into(), scenes::coupled()));
    let line = |(name, hash): (String, Hash)| format!("{name} {:016x}\n", hash.expect("the scene is valid"));
    results.into_iter().map(line).collect()
}

/// One byte of the [`report`], or 0 past its end: WebAssembly without an interface can return only numbers.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn report_byte(index: usize) -> u8 {
    static REPORT: std::sync::LazyLock<String> = std::sync::LazyLock::new(report);
    REPORT.as_bytes().get(index).copied().unwrap_or(0)
}
