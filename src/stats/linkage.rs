//! Clustering by the diameter method (complete linkage), or by Ward's.

use ndarray::ArrayView2;
use serde::Serialize;

/// Two clusters become one. The items are clusters `0..n`, and merge `m` makes cluster `n + m`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Merge {
    /// The one with the earlier item first.
    pub parts: [usize; 2],
    /// The greatest distance within the new cluster.
    pub diameter: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    merges: Vec<Merge>,
}

impl Tree {
    /// From a square of finite distances between one item or more.
    pub fn of(distances: ArrayView2<f32>) -> Self {
        Self::by(kodama::Method::Complete, distances)
    }

    /// Less swayed by strays. Its diameters are Ward's distances.
    pub fn ward(distances: ArrayView2<f32>) -> Self {
        Self::by(kodama::Method::Ward, distances)
    }

    fn by(method: kodama::Method, distances: ArrayView2<f32>) -> Self {
        let count = distances.nrows();
        let mut pairs: Vec<f32> =
            (0..count).flat_map(|a| (a + 1..count).map(move |b| distances[[a, b]])).collect();
        let mut earliest: Vec<usize> = (0..count).collect();
        let merge = |step: &kodama::Step<f32>| {
            let mut parts = [step.cluster1, step.cluster2];
            parts.sort_by_key(|&part| earliest[part]);
            earliest.push(earliest[parts[0]]);
            Merge { parts, diameter: step.dissimilarity }
        };
        let steps = kodama::linkage(&mut pairs, count, method);
        Self { merges: steps.steps().iter().map(merge).collect() }
    }

    /// The tightest first.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The items of each of `count` clusters (or fewer, if items are fewer), in the order of the leaves.
    pub fn cut(&self, count: usize) -> Vec<Vec<usize>> {
        let items = self.merges.len() + 1;
        let first_undone = (2 * items).saturating_sub(count.max(1)).max(items);
        let mut clusters: Vec<Vec<usize>> = Vec::new();
        let mut waiting = vec![(2 * items - 2, false)];
        while let Some((cluster, inside)) = waiting.pop() {
            let whole = cluster < first_undone;
            if whole && !inside {
                clusters.push(Vec::new());
            }
            match cluster.checked_sub(items) {
                Some(merge) => {
                    waiting.extend(self.merges[merge].parts.iter().rev().map(|&part| (part, whole)))
                }
                None => clusters.last_mut().expect("opened above").push(cluster),
            }
        }
        clusters
    }

    /// In De Poli and Tonella's brackets: the two main branches in braces, pairs in parentheses and
    /// the levels between in square brackets. A name that holds spaces or brackets is quoted.
    pub fn brackets(&self, names: &[impl AsRef<str>]) -> String {
        let items = self.merges.len() + 1;
        let quoted = |name: &str| match name.contains(|c: char| c.is_whitespace() || "{}[]()\"".contains(c)) {
            true => format!("\"{}\"", name.replace('"', "\\\"")),
            false => name.to_owned(),
        };
        // Each cluster's text, without its own brackets.
        let mut texts: Vec<String> = names[..items].iter().map(|name| quoted(name.as_ref())).collect();
        for (index, merge) in self.merges.iter().enumerate() {
            let is_pair = |part: usize| self.merges[part - items].parts.iter().all(|&inner| inner < items);
            let parts = merge.parts.map(|part| match std::mem::take(&mut texts[part]) {
                text if index + 1 == self.merges.len() => format!("{{{text}}}"),
                text if part < items => text,
                text if is_pair(part) => format!("({text})"),
                text => format!("[{text}]"),
            });
            texts.push(parts.join(" "));
        }
        texts.pop().unwrap_or_default()
    }
}
