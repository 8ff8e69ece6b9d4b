use super::Options;

#[derive(clap::Args)]
pub struct Cluster {}

impl Cluster {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
