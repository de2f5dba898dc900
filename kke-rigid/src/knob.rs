pub fn k(i: usize, default: f32) -> f32 {
    static K: std::sync::LazyLock<Vec<Option<f32>>> = std::sync::LazyLock::new(|| {
        (0..24).map(|i| std::env::var(format!("K{i}")).ok().map(|v| v.parse().unwrap())).collect()
    });
    K[i].unwrap_or(default)
}
