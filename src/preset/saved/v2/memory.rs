//! What a project keeps of the performance.

use serde::{Deserialize, Serialize};

use crate::controls::{self, Controls, Layer, Overrides};
use crate::preset::saved::v1::controls::Settings;
use crate::preset::saved::v1::tonal::Key;
use crate::preset::{self, Lasting, PresetError, SCENES, Spot};
use crate::tonal::Remembered;

#[derive(Serialize, Deserialize)]
pub struct Memory {
    /// The host's values that the overrides were laid over, where they are not the defaults.
    pub host: Settings,
    pub by_cc: Settings,
    pub by_scene: Settings,
    pub scene: Option<usize>,
    pub recalled: Option<usize>,
    pub off_scene_chords: bool,
    pub off_path: bool,
    pub holds: Holds,
    pub harmony: Option<Harmony>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Holds {
    pub freeze: Option<Held>,
    pub rhythm_lock: Option<Held>,
    pub pitch_lock: Option<Held>,
    pub drums: Option<Held>,
    pub bass: Option<Held>,
    pub chords: Option<Held>,
    pub lead: Option<Held>,
    /// The place whose chords the held parts keep.
    pub harmony: Option<Held>,
}

#[derive(Serialize, Deserialize)]
pub struct Held {
    pub place: [f32; 2],
    pub frame: Option<usize>,
    pub scene: Option<usize>,
    pub added_density: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Harmony {
    pub key: Option<Key>,
    /// As it is written, such as `Am`.
    pub chord: Option<String>,
    /// How long each tone from C has sounded.
    pub tones_s: [f32; 12],
}

impl From<&preset::Memory> for Memory {
    fn from(
        preset::Memory { lasting: Lasting { overrides, host }, holds, harmony }: &preset::Memory,
    ) -> Self {
        let moved = controls::Control::ALL.iter().filter(|&&control| host[control] != control.spec().default);
        let harmony_of = |Remembered { key, chord, context }| Harmony {
            key: key.map(Into::into),
            chord: chord.map(|chord| chord.to_string()),
            tones_s: context,
        };
        Self {
            host: (&moved.map(|&control| (control, host[control])).collect::<controls::Settings>()).into(),
            by_cc: (&overrides.by_cc.settings()).into(),
            by_scene: (&overrides.by_scene.settings()).into(),
            scene: overrides.scene,
            recalled: overrides.recalled,
            off_scene_chords: overrides.off_scene_chords,
            off_path: overrides.off_path,
            holds: (*holds).into(),
            harmony: harmony.map(harmony_of),
        }
    }
}

impl TryFrom<Memory> for preset::Memory {
    type Error = PresetError;

    fn try_from(saved: Memory) -> Result<Self, PresetError> {
        let overrides = Overrides {
            by_cc: Layer::of(&saved.by_cc.try_into()?),
            by_scene: Layer::of(&saved.by_scene.try_into()?),
            scene: saved.scene.filter(|&index| index < SCENES),
            recalled: saved.recalled.filter(|&index| index < SCENES),
            off_scene_chords: saved.off_scene_chords,
            off_path: saved.off_path,
        };
        Ok(Self {
            lasting: Lasting { overrides, host: Controls::of(&saved.host.try_into()?) },
            holds: saved.holds.try_into()?,
            harmony: saved.harmony.map(TryInto::try_into).transpose()?,
        })
    }
}

impl TryFrom<Harmony> for Remembered {
    type Error = PresetError;

    fn try_from(Harmony { key, chord, tones_s }: Harmony) -> Result<Self, PresetError> {
        Ok(Self {
            key: key.map(TryInto::try_into).transpose()?,
            chord: chord.and_then(|name| name.parse().ok()),
            context: tones_s.map(|seconds| seconds.clamp(0.0, 1e3)),
        })
    }
}

impl From<preset::Holds> for Holds {
    fn from(holds: preset::Holds) -> Self {
        let held = |preset::Held { spot: Spot { place, frame, scene }, added_density }| Held {
            place,
            frame,
            scene,
            added_density,
        };
        let [freeze, rhythm_lock, pitch_lock, drums, bass, chords, lead, harmony] =
            holds.map(|hold| hold.map(held));
        Self { freeze, rhythm_lock, pitch_lock, drums, bass, chords, lead, harmony }
    }
}

impl TryFrom<Holds> for preset::Holds {
    type Error = PresetError;

    fn try_from(
        Holds { freeze, rhythm_lock, pitch_lock, drums, bass, chords, lead, harmony }: Holds,
    ) -> Result<Self, PresetError> {
        let held = |Held { place, frame, scene, added_density }| {
            let fits = place.iter().all(|side| (0.0..=1.0).contains(side)) && added_density.abs() <= 1.0;
            let held = preset::Held { spot: Spot { place, frame, scene }, added_density };
            fits.then_some(held).ok_or_else(|| PresetError::damaged("a held place is out of range"))
        };
        let mut holds = Self::default();
        for (hold, saved) in
            holds.iter_mut().zip([freeze, rhythm_lock, pitch_lock, drums, bass, chords, lead, harmony])
        {
            *hold = saved.map(held).transpose()?;
        }
        Ok(holds)
    }
}
