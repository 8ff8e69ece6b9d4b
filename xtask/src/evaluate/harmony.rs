//! Keys of folk tunes, triads from sampled instruments, drums that must change nothing, next chords.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tonotope::files::{audio, find, midi, stem};
use tonotope::hearing::Chroma;
use tonotope::motifs::{Corrections, Reading};
use tonotope::music::Song;
use tonotope::timbre::Harmonics;
use tonotope::tonal::{ChordNet, History, Performance, TONE_NAMES, Triad};

const RATE: f32 = 44_100.0;

pub fn run(data: &Path) -> Result<()> {
    keys(&songs(&data.join("midi-melodies"))?);
    for instrument in ["piano", "guitar-acoustic", "guitar-electric", "guitar-nylon"] {
        triads(&data.join("instrument-notes").join(instrument))?;
    }
    drums(&find(&data.join("drum-performances"), audio::EXTENSIONS)?.files)?;
    next_chords(&songs(&data.join("midi-chords"))?)
}

fn songs(folder: &Path) -> Result<Vec<Song>> {
    find(folder, midi::EXTENSIONS)?.files.iter().map(|file| Ok(midi::read(file)?)).collect()
}

fn print(what: &str, right: usize, all: usize) {
    println!("{what:<56} {:>5.1}%  ({right} of {all})", 100.0 * right as f64 / all as f64);
}

/// The major tonic of a song's signature, if it has only one.
fn signature(song: &Song) -> Option<usize> {
    let sharps = song.key_signatures.first()?.1.sharps;
    let single = song.key_signatures.iter().all(|(_, signature)| signature.sharps == sharps);
    single.then_some((7 * i32::from(sharps)).rem_euclid(12) as usize)
}

fn keys(songs: &[Song]) {
    let mut random = fastrand::Rng::with_seed(0);
    let (mut ours, mut profiles, mut all) = (0, 0, 0);
    for (mut song, written) in songs.iter().filter_map(|song| Some((song.clone(), signature(song)?))) {
        let shift = random.u8(0..12);
        song.tracks.iter_mut().flat_map(|part| &mut part.notes).for_each(|note| note.pitch += shift);
        let truth = (written + usize::from(shift)) % 12;
        let key = Reading::new("tune", &song, &Corrections::default()).key();
        let found = key.map(|key| (usize::from(key.tonic) + 3 * usize::from(key.scale.is_minor())) % 12);
        ours += usize::from(found == Some(truth));
        profiles += usize::from(krumhansl_schmuckler(&song) == truth);
        all += 1;
    }
    print("key signatures", ours, all);
    print("key signatures, Krumhansl-Schmuckler", profiles, all);
}

/// The signature of the probe-tone profile that correlates best with the song's note lengths.
fn krumhansl_schmuckler(song: &Song) -> usize {
    const MAJOR: [f64; 12] = [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88];
    const MINOR: [f64; 12] = [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17];
    let correlation = |profile: [f64; 12], tonic: usize| {
        let mean = profile.iter().sum::<f64>() / 12.0;
        let spread = profile.iter().map(|rating| (rating - mean).powi(2)).sum::<f64>().sqrt();
        let rating = |pitch: u8| profile[(usize::from(pitch) + 12 - tonic) % 12] - mean;
        song.notes().map(|note| note.length * rating(note.pitch)).sum::<f64>() / spread
    };
    let fits = (0..12).flat_map(|t| [(t, correlation(MAJOR, t)), ((t + 3) % 12, correlation(MINOR, t))]);
    fits.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
}

fn perform(samples: &[f32], rate: f32) -> Performance {
    let mut performance = Performance::default();
    Chroma::new(rate).hear(samples, |offset, chroma, layers| {
        performance.hear(offset as f64 / f64::from(rate), chroma, layers)
    });
    performance
}

/// Each triad in four voicings, mixed from the nearest samples as a sampler would, after silence
/// and after another triad.
fn triads(folder: &Path) -> Result<()> {
    let mut notes = Vec::new();
    for file in find(folder, audio::EXTENSIONS)?.files {
        let name = stem(&file).replace('s', "#");
        let (tone, octave) = name.split_at(name.len() - 1);
        let class = TONE_NAMES.iter().position(|&known| known == tone).context("a pitch as file name")?;
        let (pitch, samples) =
            ((class + 12 + 12 * octave.parse::<usize>()?) as f32, audio::read(&file)?.samples);
        // A sample that is a semitone from its name would make other chords than those asked for.
        let measured = Harmonics::of(&samples, RATE).map(|note| 69.0 + 12.0 * (note.pitch_hz / 440.0).log2());
        match measured.map(|measured| measured - pitch) {
            Ok(off) if (0.8..1.2).contains(&off.abs()) => {
                println!("left out: {name} of {} is {off:+.2} semitones off", stem(folder))
            }
            _ => notes.push((pitch, samples)),
        }
    }
    let strum_s = if folder.ends_with("piano") { 0.0 } else { 0.008 };
    let mut random = fastrand::Rng::with_seed(0);
    let mut play = |chord: Triad, voicing: usize, cents: f32, seconds: f32| {
        let (root, third) = (f32::from(chord.root), if chord.minor { 3.0 } else { 4.0 });
        let (bass, intervals) = match voicing {
            0 => (48.0 + root, vec![0.0, third, 7.0]),
            1 => (60.0 + root, vec![0.0, third, 7.0]),
            2 => (48.0 + root, vec![third, 7.0, 12.0]),
            _ => (40.0 + (root + 8.0) % 12.0, vec![0.0, 7.0, 12.0, 12.0 + third, 19.0, 24.0]),
        };
        let mut mix = vec![0.0; (seconds * RATE) as usize];
        for (string, pitch) in intervals.iter().map(|interval| bass + interval).enumerate() {
            let nearest = notes.iter().min_by_key(|note| (note.0 - pitch).abs() as u32);
            let (recorded, samples) = nearest.expect("a sample");
            let speed = f64::from((pitch + cents / 100.0 - recorded) / 12.0).exp2();
            let gain = 0.2 + 0.1 * random.f32();
            for (n, mixed) in mix[(string as f32 * strum_s * RATE) as usize..].iter_mut().enumerate() {
                let at = n as f64 * speed;
                if let Some(&[a, b]) = samples.get(at as usize..at as usize + 2) {
                    *mixed += gain * (a + (b - a) * at.fract() as f32);
                }
            }
        }
        mix
    };
    for cents in [0.0, 30.0, -30.0] {
        let (mut after_silence, mut after_chord, mut all) = (0, 0, 0);
        for (chord, voicing) in Triad::all().flat_map(|chord| (0..4).map(move |voicing| (chord, voicing))) {
            let before = Triad::all().nth((chord.unit() + 1 + all % 23) % 24).context("a chord")?;
            let (before, heard) =
                (play(before, voicing, cents, 0.5 + all as f32 * 1e-3), play(chord, voicing, cents, 0.25));
            let named =
                |lead: &[f32]| perform(&[lead, &heard].concat(), RATE).follower.chord() == Some(chord.into());
            after_silence += usize::from(named(&vec![0.0; 11 * all]));
            after_chord += usize::from(named(&before));
            all += 1;
        }
        print(&format!("triads in 250 ms, {}, {cents:+} cents", stem(folder)), after_silence, all);
        print("    straight after another triad", after_chord, all);
    }
    Ok(())
}

fn drums(files: &[PathBuf]) -> Result<()> {
    let mut unmoved = 0;
    for file in files {
        let audio = audio::read(file)?;
        let heard = perform(&audio.samples, audio.sample_rate as f32);
        unmoved += usize::from(heard.key().is_none() && heard.follower.key().is_none());
    }
    print("drum recordings that give no key and no chord", unmoved, files.len());
    Ok(())
}

/// Five folds by tune. Only changes of chord count.
fn next_chords(songs: &[Song]) -> Result<()> {
    const FOLDS: usize = 5;
    let pieces: Vec<_> = songs.iter().map(|song| Performance::of_song(song).progression()).collect();
    let mut right = [0; 4];
    let mut all = 0;
    for fold in 0..FOLDS {
        let (held_out, taught): (Vec<_>, Vec<_>) = (0..songs.len()).partition(|tune| tune % FOLDS == fold);
        let trained =
            ChordNet::of_songs(&taught.iter().map(|&tune| songs[tune].clone()).collect::<Vec<_>>())?;
        let nets = [trained, ChordNet::pretrained()];
        // The second table is told each tune's first key signature, which the networks are not.
        let tonic =
            |tune: usize| songs[tune].key_signatures.first().map_or(0, |key| 7 * i32::from(key.1.sharps));
        let codes = |tune: usize, chord: Triad| {
            [0, tonic(tune)].map(|tonic| ((i32::from(chord.root) - tonic).rem_euclid(12), chord.minor))
        };
        let mut tables = [HashMap::new(), HashMap::new()];
        for (&tune, pair) in
            taught.iter().flat_map(|tune| pieces[*tune].windows(2).map(move |pair| (tune, pair)))
        {
            for (kind, table) in tables.iter_mut().enumerate() {
                *table.entry((codes(tune, pair[0])[kind], codes(tune, pair[1])[kind])).or_insert(0) += 1;
            }
        }
        for tune in held_out {
            let mut history = History::default();
            for pair in pieces[tune].windows(2) {
                history.push(pair[0]);
                let by_table = [0, 1].map(|kind| {
                    let count =
                        |next| tables[kind].get(&(codes(tune, pair[0])[kind], codes(tune, next)[kind]));
                    Triad::all().max_by_key(|&next| count(next))
                });
                let guesses = nets.iter().map(|net| net.expected(&history)).chain(by_table);
                right
                    .iter_mut()
                    .zip(guesses)
                    .for_each(|(n, guess)| *n += usize::from(guess == Some(pair[1])));
                all += 1;
            }
        }
    }
    let names = ["trained network", "pretrained network", "bigrams", "bigrams, told the key signature"];
    names.iter().zip(right).for_each(|(name, right)| print(&format!("next chord, {name}"), right, all));
    Ok(())
}
