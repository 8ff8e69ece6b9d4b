//! The `--size` argument.

use std::num::NonZeroU16;
use std::str::FromStr;

/// `WxH` or `WxHxD`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Size {
    pub width: usize,
    pub height: usize,
    /// 1 when only two sides are given.
    pub depth: usize,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |side: &str| side.trim().parse::<NonZeroU16>().ok().map(|side| usize::from(side.get()));
        match text.split(['x', 'X', '×']).map(side).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[width, height]) => Ok(Self { width, height, depth: 1 }),
            Some(&[width, height, depth]) => Ok(Self { width, height, depth }),
            _ => Err("write the sides in nodes, as in 16x16"),
        }
    }
}
