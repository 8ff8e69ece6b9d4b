//! Sections in, map out.

use super::blend::Blend;
use super::layout;
use super::plan::Plan;
use super::score::Score;
use crate::motifs::clips::Origin;
use crate::motifs::map::Contents;
use crate::motifs::sections::{Choice, looped};
use crate::motifs::{Band, Clip, LeftOut, MotifError, MotifMap, Options, Section, Source};
use crate::music::Role;
use crate::som::{Cancelled, Progress};
use crate::tonal::Key;

pub struct Trained {
    pub map: MotifMap,
    pub left_out: Vec<LeftOut>,
    /// How many passages of songs were passed over because the map has them already.
    pub repeats: usize,
}

/// Trains a map. Sources of `previous` with the same names stay where they are, unless the options
/// ask for another layout.
pub fn train(
    sections: &[Section],
    options: &Options,
    previous: Option<&MotifMap>,
    progress: &Progress,
) -> Result<Trained, MotifError> {
    options.check()?;
    let Choice { mut sections, bars, lattice, left_out, repeats } =
        Choice::new(sections, options, previous.map(MotifMap::lattice))?;
    if let Some(previous) = previous {
        keep_places(&mut sections, previous, options);
    }
    let home = options.align_keys.then(|| home_key(&sections, previous));
    let in_loop = |section: &Section| {
        looped(section, bars, section.key().zip(home).map_or(0, |(own, home)| semitones_between(own, home)))
    };
    let loops: Vec<Vec<Clip>> = sections.iter().map(in_loop).collect();
    let pitched = loops.iter().filter_map(|clips| clips.iter().find(|clip| clip.role != Role::Drums));
    let key = commonest_key(&pitched.map(Clip::key).collect::<Vec<_>>());
    let score = Score::new(&loops);

    let nodes = layout::arrange(&score, &sections, lattice, options, &progress.stage(0.0, 0.2))?;
    let names = sections.iter().map(|section| section.name.as_str());
    let sources = names.zip(nodes.iter().copied()).collect();
    let plan = Plan { score: &score, lattice, sources, blends: Blend::over(lattice, &nodes), options };
    let bands = bands(&plan, &progress.stage(0.2, 1.0))?;
    progress.report(1.0)?;

    let metre = sections[0].metre();
    let source = |(section, node): (Section, usize)| Source {
        name: section.name.clone(),
        node,
        section: Section { place: None, origin: Origin::default(), ..section },
    };
    let sources = sections.into_iter().zip(nodes).map(source).collect();
    let contents =
        Contents { lattice, metre, bars, key, options: *options, sources, bands, mixes_harmonies: false };
    Ok(Trained { map: MotifMap::new(contents), left_out, repeats })
}

/// The bass waits for the kick's rhythm, and both lines for the chords' notes.
fn bands(plan: &Plan, progress: &Progress) -> Result<Vec<Band>, Cancelled> {
    let (first, second) = (progress.stage(0.0, 0.5), progress.stage(0.5, 0.9));
    let rhythm_section = || {
        let drums = plan.drafts(Role::Drums, None, &first)?;
        Ok((plan.drafts(Role::Bass, drums.as_ref(), &second)?, drums))
    };
    let upper_parts = || {
        let chords = plan.drafts(Role::Chords, None, &first)?;
        let chords = plan.notes(chords.as_ref(), &[], progress)?;
        let lead = plan.drafts(Role::Lead, None, &second)?;
        Ok((plan.notes(lead.as_ref(), &chords, progress)?, chords))
    };
    let (lower, upper): (Result<_, Cancelled>, Result<_, Cancelled>) =
        rayon::join(rhythm_section, upper_parts);
    let ((bass, drums), (lead, chords)) = (lower?, upper?);
    let bass = plan.notes(bass.as_ref(), &chords, progress)?;
    let mut notes = [plan.notes(drums.as_ref(), &[], progress)?, bass, chords, lead];
    let band = |(node, blend): (usize, &Blend)| {
        Band::new(&plan.score.charts[blend.leader()], |role| std::mem::take(&mut notes[role as usize][node]))
    };
    Ok(plan.blends.iter().enumerate().map(band).collect())
}

fn keep_places(sections: &mut [Section], previous: &MotifMap, options: &Options) {
    let layout = |options: &Options| (options.metric, options.context, options.seed);
    let kept = layout(options) == layout(&previous.options());
    for section in sections {
        let known = previous.source_named(&section.name).map(|source| previous.sources()[source].node);
        let place = known.map(|node| previous.lattice().flat_place(node));
        section.place = section.place.or(place).filter(|_| kept);
    }
}

/// Whether they share a key signature.
pub fn is_in_one_key(sections: &[Section]) -> bool {
    let mut keys = sections.iter().filter_map(Section::key);
    keys.next().is_none_or(|first| keys.all(|key| semitones_between(key, first) == 0))
}

/// The key that an aligned map already has, or else the one that leaves most sections where they are.
fn home_key(sections: &[Section], previous: Option<&MotifMap>) -> Key {
    let aligned = previous
        .filter(|map| map.is_pitched() && (map.options().align_keys || is_in_one_key(&map.sections())));
    let keys: Vec<Key> = match aligned {
        Some(map) if sections.iter().any(|section| section.place.is_some()) => {
            map.sources().iter().filter_map(|source| source.section.key()).collect()
        }
        _ => sections.iter().filter_map(Section::key).collect(),
    };
    commonest_key(&keys)
}

/// Of the commonest key signature, the commoner mode, and the first among equals.
fn commonest_key(keys: &[Key]) -> Key {
    let count = |&home: &Key| {
        let unmoved = keys.iter().filter(|&&key| semitones_between(key, home) == 0);
        (unmoved.count(), keys.iter().filter(|&&key| key == home).count())
    };
    keys.iter().rev().copied().max_by_key(count).unwrap_or_default()
}

/// The shorter way from one key signature to the other, so a minor key joins its relative major.
fn semitones_between(from: Key, to: Key) -> i32 {
    (i32::from(to.major_tonic()) - i32::from(from.major_tonic()) + 6).rem_euclid(12) - 6
}
