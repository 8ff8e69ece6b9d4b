//! Audio files in and out, always as mono. Never on the audio thread; imports `files` and `hearing`.

mod apple;
mod buffer;
mod decoder;
mod encoded;
mod flac;
mod formats;
mod header;
mod layer3;
mod load;
mod m4a;
mod mp3;
mod pcm;
mod reader;
mod source;
mod unused;
mod wav;
mod writer;

pub use buffer::Audio;
pub use formats::EXTENSIONS;
pub use load::read;
pub use reader::AudioReader;
pub use unused::Unused;
pub use writer::{preview_wav, stream_wav, write_wav};
