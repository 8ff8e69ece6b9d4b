//! A song as scenes in a row, and the way that it is typed.

use super::{SCENES, Scene};

type Scenes = [Option<Scene>; SCENES];

/// Reading it never allocates.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chain(Vec<Passage>);

/// One scene, for some bars.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Passage {
    /// Counted from 0.
    pub scene: usize,
    pub bars: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ChainError {
    #[error("\"{0}\" is not a scene and its bars; write a chain as \"Intro 8, Verse 16\" or \"1 8, 2 16\"")]
    Unreadable(String),
    #[error("no scene is stored as \"{0}\"; give a scene's name, or its number from 1 to {SCENES}")]
    NoScene(String),
    #[error("a chain has at most {} scenes of 1 to {} bars", Chain::MOST_PASSAGES, Chain::MOST_BARS)]
    OutOfRange,
}

impl Chain {
    pub const MOST_PASSAGES: usize = 128;
    /// Of one passage.
    pub const MOST_BARS: usize = 256;

    pub fn new(passages: Vec<Passage>) -> Result<Self, ChainError> {
        let fits =
            |passage: &Passage| passage.scene < SCENES && (1..=Self::MOST_BARS).contains(&passage.bars);
        let all_fit = passages.len() <= Self::MOST_PASSAGES && passages.iter().all(fits);
        all_fit.then_some(Self(passages)).ok_or(ChainError::OutOfRange)
    }

    /// Between commas, each scene by its name or number, and then its bars.
    pub fn parse(text: &str, scenes: &Scenes) -> Result<Self, ChainError> {
        let passage = |text: &str| {
            let unreadable = || ChainError::Unreadable(text.to_owned());
            let (name, bars) = text.rsplit_once([' ', ':']).ok_or_else(unreadable)?;
            let bars = bars.parse().map_err(|_| unreadable())?;
            let name = name.trim_end_matches([' ', ':']);
            Ok(Passage {
                scene: find(name, scenes).ok_or_else(|| ChainError::NoScene(name.to_owned()))?,
                bars,
            })
        };
        let passages = text.split(',').map(str::trim).filter(|text| !text.is_empty());
        Self::new(passages.map(passage).collect::<Result<_, ChainError>>()?)
    }

    /// As it is typed. A scene whose name would be read as another goes by its number.
    pub fn text(&self, scenes: &Scenes) -> String {
        let text = |&Passage { scene, bars }: &Passage| {
            let name = scenes[scene].as_ref().map(|scene| scene.name.trim());
            let name = name.filter(|name| !name.contains(',') && find(name, scenes) == Some(scene));
            format!("{} {bars}", name.map_or_else(|| (scene + 1).to_string(), str::to_owned))
        };
        self.0.iter().map(text).collect::<Vec<_>>().join(", ")
    }

    pub fn passages(&self) -> &[Passage] {
        &self.0
    }

    pub fn bars(&self) -> usize {
        self.0.iter().map(|passage| passage.bars).sum()
    }

    /// Each passage with the bar on which it begins.
    pub fn timed(&self) -> impl Iterator<Item = (usize, Passage)> {
        self.0.iter().scan(0, |next, &passage| Some((std::mem::replace(next, *next + passage.bars), passage)))
    }

    /// The passages of a scene that is cleared go with it.
    pub fn remove(&mut self, scene: usize) {
        self.0.retain(|passage| passage.scene != scene);
    }
}

fn find(name: &str, scenes: &Scenes) -> Option<usize> {
    let numbered = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let is_named = |scene: &Scene| scene.name.trim().to_lowercase() == name.to_lowercase();
    let named = || scenes.iter().position(|scene| scene.as_ref().is_some_and(is_named));
    numbered.filter(|&index| scenes.get(index).is_some_and(Option::is_some)).or_else(named)
}
