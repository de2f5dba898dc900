//! Secondary motion for hair, tails, soft tissue and jelly.
