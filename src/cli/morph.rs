use super::Options;

#[derive(clap::Args)]
pub struct Morph {}

impl Morph {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
