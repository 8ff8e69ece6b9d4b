//! When the last hits came, and so when the next is likely.

/// Two hits within this many frames are someone playing. One may be a noise that was switched on.
const PLAYING_FRAMES: u64 = 1200;
/// Longer gaps than this many frames leave nothing ringing to hide a hit, and are less exact.
const LONGEST_GAP_FRAMES: u64 = 600;
/// A hit is noticed about this many frames after it begins.
const DETECTION_LAG_FRAMES: u64 = 5;
/// A player keeps to a pulse within this many frames, plus a fiftieth of the gap.
const TOLERANCE_FRAMES: u64 = 11;

#[derive(Default)]
pub struct RecentHits {
    /// The frames of the last hits, newest first.
    hits: [Option<u64>; 3],
}

impl RecentHits {
    pub fn add(&mut self, frame: u64) {
        self.hits.rotate_right(1);
        self.hits[0] = Some(frame);
    }

    /// For a hit that overtook the last one.
    pub fn correct(&mut self, frame: u64) {
        self.hits[0] = Some(frame);
    }

    #[inline(always)]
    pub fn since_hit(&self, now: u64) -> u64 {
        self.hits[0].map_or(u64::MAX, |frame| now - frame)
    }

    #[inline(always)]
    pub fn is_playing(&self, now: u64) -> bool {
        self.hits[1].is_some_and(|frame| now < frame + PLAYING_FRAMES)
    }

    /// Whether one of the last two gaps has just passed again, once or twice.
    #[inline(always)]
    pub fn expects(&self, now: u64) -> bool {
        let has_passed =
            |gap: u64| self.since_hit(now).abs_diff(gap + DETECTION_LAG_FRAMES) < TOLERANCE_FRAMES + gap / 50;
        let mut gaps = self.hits.array_windows().filter_map(|&[late, early]| Some(late? - early?));
        gaps.any(|gap| gap < LONGEST_GAP_FRAMES && (has_passed(gap) || has_passed(2 * gap)))
    }
}
