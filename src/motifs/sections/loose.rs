//! Putting loose clips together into sections of like energy.

use std::cmp::Reverse;

use crate::motifs::clips::Lineup;
use crate::motifs::{Clip, Section};
use crate::music::Role;

/// One clip in this many that reads as chords among leads, or the reverse, is more likely misread than a part.
const STRAY_AMONG: usize = 6;

/// Gives the odd clip whose role is only guessed that of its many neighbours.
pub(super) fn settle_strays(sections: &mut [Section]) {
    let count = |role: Role| sections.iter().filter(|section| section.clip(role).is_some()).count();
    let (chords, leads) = (count(Role::Chords), count(Role::Lead));
    let (few, many) = if chords < leads { (Role::Chords, Role::Lead) } else { (Role::Lead, Role::Chords) };
    let is_stray = |section: &Section| section.lineup == Lineup::Loose && section.origin.role_is_guessed;
    let strays = || sections.iter().filter(|section| section.clip(few).is_some());
    if STRAY_AMONG * chords.min(leads) <= chords + leads && strays().all(is_stray) {
        for section in sections.iter_mut().filter(|section| section.clip(few).is_some()) {
            *section = section.clone().read_as(many);
        }
    }
}

/// How many sections [`assembled`] would make of those counted so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    settled: usize,
    /// By role, the loose clips less the open sections that lack one.
    unplaced: [isize; Role::ALL.len()],
}

impl Count {
    pub fn with(mut self, section: &Section) -> Self {
        self.settled += usize::from(section.lineup != Lineup::Loose);
        for (unplaced, role) in self.unplaced.iter_mut().zip(Role::ALL) {
            match (section.lineup, section.clip(role)) {
                (Lineup::Loose, Some(_)) => *unplaced += 1,
                (Lineup::Open, None) => *unplaced -= 1,
                _ => {}
            }
        }
        self
    }

    pub fn sections(self) -> usize {
        self.settled + self.unplaced.into_iter().fold(0, isize::max) as usize
    }
}

/// Every loose clip joins an open section that lacks its role, or else opens one. Open sections then
/// borrow the parts that they still lack. The role with the most clips goes first, and names the sections.
pub(super) fn assembled(mut sections: Vec<Section>) -> Vec<Section> {
    let energies = Energies::of(&sections);
    let by_energy = |sections: &[Section], wanted: &dyn Fn(&Section) -> bool| {
        let mut indices: Vec<usize> = (0..sections.len()).filter(|&index| wanted(&sections[index])).collect();
        indices.sort_by(|&a, &b| energies.section(&sections[a]).total_cmp(&energies.section(&sections[b])));
        indices
    };
    let mut roles = Role::ALL;
    roles.sort_by_key(|&role| Reverse(energies.0[role as usize].len()));
    for role in roles {
        let is = |lineup: Lineup, has_role: bool| {
            move |section: &Section| section.lineup == lineup && section.clip(role).is_some() == has_role
        };
        let (loose, open) =
            (by_energy(&sections, &is(Lineup::Loose, true)), by_energy(&sections, &is(Lineup::Open, false)));
        loose.iter().for_each(|&from| sections[from].lineup = Lineup::Open);
        // The shorter list is spread evenly over the longer.
        let pairs = loose.len().min(open.len());
        for pair in 0..pairs {
            let [from, to] = [&loose, &open].map(|all| all[(2 * pair + 1) * all.len() / (2 * pairs)]);
            let clips = std::mem::take(&mut sections[from].clips);
            sections[to].clips.extend(clips);
        }
        sections.retain(|section| !section.clips.is_empty());
    }

    let levels: Vec<f32> = sections.iter().map(|section| energies.section(section)).collect();
    for index in 0..sections.len() {
        for role in Role::ALL {
            let lenders = sections.iter().zip(&levels).filter_map(|(lender, level)| {
                Some((lender.clip(role).filter(|clip| !clip.is_borrowed)?, (level - levels[index]).abs()))
            });
            let lacks = sections[index].lineup == Lineup::Open && sections[index].clip(role).is_none();
            if let Some((clip, _)) = lenders.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| lacks) {
                let borrowed = Clip { is_borrowed: true, ..clip.clone() };
                sections[index].clips.push(borrowed);
            }
        }
        sections[index].clips.sort_by_key(Clip::role);
    }
    sections
}

/// Those of each role's clips, rising. A busy pad has fewer notes than a calm hat, so ranks are compared.
struct Energies([Vec<f32>; Role::ALL.len()]);

impl Energies {
    fn of(sections: &[Section]) -> Self {
        Self(Role::ALL.map(|role| {
            let mut all: Vec<f32> =
                sections.iter().filter_map(|own| own.clip(role)).map(Clip::energy).collect();
            all.sort_by(f32::total_cmp);
            all
        }))
    }

    /// From 0 to 1.
    fn section(&self, section: &Section) -> f32 {
        let rank = |clip: &Clip| {
            let (all, own) = (&self.0[clip.role as usize], clip.energy());
            (all.partition_point(|&other| other < own) as f32 + 0.5) / all.len() as f32
        };
        section.clips.iter().map(rank).sum::<f32>() / section.clips.len() as f32
    }
}
