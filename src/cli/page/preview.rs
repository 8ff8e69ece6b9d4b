//! Short copies of the tracks that browsers cannot play.
//!
//! The page holds them if it can, so they go wherever it goes. More than that go into a folder beside it,
//! each named by its content, so that no page ever plays a preview that was made for another.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use rayon::prelude::*;
use siphasher::sip::SipHasher13;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::well_known::*;
use symphonia::core::io::MediaSourceStream;

use super::frame::{MOST_SAMPLES, embedded};
use crate::files::{self, Batch, FileError, audio};
use crate::library::Track;

const PREVIEW_S: f64 = 8.0;
/// Sounds up to this long keep their treble.
const SHORT_S: f64 = 2.0;
const FULL_RATE_HZ: u32 = 44_100;
const LOW_RATE_HZ: u32 = 22_050;
/// Not an ending of audio, so that a page kept inside the collection does not add its previews to it.
const EXTENSION: &str = "tonotope-preview";

/// The address of each track's preview, if it needs one, from the page called `name` in `page_folder`.
pub(super) fn previews(
    batch: &Batch,
    tracks: &[Track],
    page_folder: &Path,
    name: &str,
) -> Result<Vec<Option<String>>, FileError> {
    let folder = page_folder.join(format!("{name}-previews"));
    let earlier = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for file in earlier.filter(|file| file.is_file() && files::has_extension(file, &[EXTENSION])) {
        batch.remove(&file);
    }
    let unplayable: Vec<_> =
        tracks.par_iter().map(|track| (!browsers_play(&track.path)).then_some(track)).collect();
    let samples = |track: &&Track| track.analysis.seconds.min(PREVIEW_S) * f64::from(rate_for(track));
    let fit_the_page = unplayable.iter().flatten().map(samples).sum::<f64>() <= MOST_SAMPLES as f64;
    let address = |track: &Track| {
        let sound = audio::AudioReader::open(&track.path)?.excerpt(track.analysis.start_s, PREVIEW_S)?;
        let rate = rate_for(track).min(sound.sample_rate);
        let sound = sound.resampled(rate);
        if fit_the_page {
            return Ok(embedded(&sound));
        }
        let wav = audio::preview_wav(&sound);
        let path = folder.join(format!("{:016x}.{EXTENSION}", SipHasher13::new().hash(&wav)));
        batch.write_via(page_folder, &path, |file| file.write_all(&wav))?;
        Ok(files::relative_url(page_folder, &path))
    };
    unplayable.par_iter().map(|track| track.map(address).transpose()).collect()
}

fn rate_for(track: &Track) -> u32 {
    if track.analysis.seconds <= SHORT_S { FULL_RATE_HZ } else { LOW_RATE_HZ }
}

/// An ending alone does not tell: a `.m4a` may hold ALAC, and a `.wav` ADPCM or Vorbis.
fn browsers_play(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let source = MediaSourceStream::new(Box::new(file), Default::default());
    let probed = symphonia::default::get_probe().probe(
        &Default::default(),
        source,
        Default::default(),
        Default::default(),
    );
    let Ok(reader) = probed else { return false };
    let params =
        reader.default_track(TrackType::Audio).and_then(|track| track.codec_params.as_ref()?.audio());
    let Some(params) = params else { return false };
    let (endings, codecs): (&[_], &[_]) = match reader.format_info().format {
        FORMAT_ID_WAVE => {
            (&["wav"], &[CODEC_ID_PCM_U8, CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S24LE, CODEC_ID_PCM_F32LE])
        }
        FORMAT_ID_FLAC => (&["flac"], &[CODEC_ID_FLAC]),
        FORMAT_ID_MP3 => (&["mp3"], &[CODEC_ID_MP3]),
        FORMAT_ID_OGG => (&["ogg", "oga", "opus"], &[CODEC_ID_VORBIS, CODEC_ID_OPUS]),
        FORMAT_ID_ISOMP4 => (&["m4a"], &[CODEC_ID_AAC]),
        _ => return false,
    };
    let is_mono_or_stereo = params.channels.as_ref().is_none_or(|channels| channels.count() <= 2);
    files::has_extension(path, endings) && codecs.contains(&params.codec) && is_mono_or_stereo
}
