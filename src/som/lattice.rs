//! Where a map's nodes lie, and which are neighbours.

/// The rows of a hexagonal lattice lie this close, so that all six neighbours are one spacing away.
const HEXAGON_ROW_SPACING: f32 = 0.866_025_4;

/// A point on a map: left to right and bottom to top, each from 0 to 1.
pub type Place = [f32; 2];

/// A lattice that cannot be built.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LatticeError {
    #[error(
        "a map has 1 to {} nodes a side and at most {} in all; choose another size",
        Lattice::MAX_SIDE,
        Lattice::MAX_NODES
    )]
    Size,
    #[error("a hexagonal torus closes only with an even number of rows; add or remove a row")]
    OddTorus,
}

/// The shape of a map. Nodes are numbered `(z * height + y) * width + x`.
///
/// The odd rows of a hexagonal lattice sit half a spacing to the right. No method allocates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lattice {
    width: usize,
    height: usize,
    depth: usize,
    hexagonal: bool,
    toroidal: bool,
}

impl Lattice {
    const MAX_SIDE: usize = 256;
    pub const MAX_NODES: usize = 1 << 16;

    pub const fn rectangular(width: usize, height: usize) -> Self {
        Self { width, height, depth: 1, hexagonal: false, toroidal: false }
    }

    pub const fn hexagonal(width: usize, height: usize) -> Self {
        Self { hexagonal: true, ..Self::rectangular(width, height) }
    }

    /// Stacks `depth` layers, one spacing apart.
    pub const fn with_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Joins each edge to the opposite one.
    pub const fn toroidal(self) -> Self {
        Self { toroidal: true, ..self }
    }

    /// Call this on any size that a user chose.
    pub fn check(self) -> Result<Self, LatticeError> {
        let sides_fit = self.sides().iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        if !sides_fit || self.node_count() > Self::MAX_NODES {
            Err(LatticeError::Size)
        } else if self.hexagonal && self.toroidal && self.height > 1 && self.height % 2 == 1 {
            Err(LatticeError::OddTorus)
        } else {
            Ok(self)
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn is_hexagonal(&self) -> bool {
        self.hexagonal
    }

    pub fn is_toroidal(&self) -> bool {
        self.toroidal
    }

    pub fn node_count(&self) -> usize {
        self.width * self.height * self.depth
    }

    /// The node's column, row and layer.
    pub fn cell(&self, node: usize) -> [usize; 3] {
        [node % self.width, node / self.width % self.height, node / (self.width * self.height)]
    }

    pub fn node(&self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.height + y) * self.width + x
    }

    /// Where the node lies, in node spacings.
    pub fn position(&self, node: usize) -> [f32; 3] {
        let [x, y, z] = self.cell(node);
        [x as f32 + self.indent(y), y as f32 * self.spacing(1), z as f32]
    }

    /// The node's position with each axis scaled to 0..=1; 0.5 on an axis that has no extent.
    pub fn place(&self, node: usize) -> [f32; 3] {
        let (position, extent) = (self.position(node), self.extent());
        [0, 1, 2].map(|axis| if extent[axis] > 0.0 { position[axis] / extent[axis] } else { 0.5 })
    }

    /// Its place without the depth.
    pub fn flat_place(&self, node: usize) -> [f32; 2] {
        let [x, y, _] = self.place(node);
        [x, y]
    }

    /// The node of the first layer that is nearest to `place`, which may lie outside the map.
    pub fn node_at(&self, place: [f32; 2]) -> usize {
        let [x, y] = [0, 1].map(|axis| place[axis].clamp(0.0, 1.0) * self.extent()[axis]);
        let row_below = (y / self.spacing(1)) as usize;
        let [below, above] = [row_below, row_below + 1].map(|row| {
            let row = row.min(self.height - 1);
            let column = ((x - self.indent(row)).round() as usize).min(self.width - 1);
            let node = self.node([column, row, 0]);
            let [node_x, node_y, _] = self.position(node);
            (node, (node_x - x).powi(2) + (node_y - y).powi(2))
        });
        if above.1 < below.1 { above.0 } else { below.0 }
    }

    /// The nodes one step away, each once: up to 6 or 4 in the layer, and 2 more in depth.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> + use<> {
        let cell = self.cell(node);
        let lean = if cell[1] % 2 == 1 { 1 } else { -1 };
        let steps = [
            [-1, 0, 0],
            [1, 0, 0],
            [0, -1, 0],
            [0, 1, 0],
            [0, 0, -1],
            [0, 0, 1],
            [lean, -1, 0],
            [lean, 1, 0],
        ];
        let mut found = [None; 8];
        for (slot, step) in steps.iter().enumerate().take(if self.hexagonal { 8 } else { 6 }) {
            let along = |axis: usize| {
                let (to, side) = (cell[axis] as isize + step[axis], self.sides()[axis] as isize);
                (self.toroidal || (0..side).contains(&to)).then(|| to.rem_euclid(side) as usize)
            };
            let other = along(0).zip(along(1)).zip(along(2)).map(|((x, y), z)| self.node([x, y, z]));
            // On a narrow torus, several steps lead to the same node.
            found[slot] = other.filter(|&other| other != node && !found.contains(&Some(other)));
        }
        found.into_iter().flatten()
    }

    /// The straight distance in node spacings; on a torus, by the shorter way round.
    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.gaps(a, b).iter().map(|gap| gap * gap).sum::<f32>().sqrt()
    }

    /// The fewest steps from neighbour to neighbour.
    pub fn path_length(&self, a: usize, b: usize) -> usize {
        let [across, up, layers] = self.gaps(a, b);
        let rows = up / self.spacing(1);
        // Each step to the next row of hexagons also covers half a spacing across.
        let across = (across - rows * self.indent(1)).max(0.0);
        (across + rows + layers + 0.5) as usize
    }

    /// Whether the nodes are neighbours or meet at a corner.
    pub(super) fn touch(&self, a: usize, b: usize) -> bool {
        self.gaps(a, b).iter().all(|&gap| gap < 1.25)
    }

    pub(super) fn sides(&self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }

    pub(super) fn spacing(&self, axis: usize) -> f32 {
        if self.hexagonal && axis == 1 { HEXAGON_ROW_SPACING } else { 1.0 }
    }

    /// How far right of the map's edge a row starts.
    pub(super) fn indent(&self, row: usize) -> f32 {
        if self.hexagonal && row % 2 == 1 { 0.5 } else { 0.0 }
    }

    /// The distance between two positions along one axis.
    pub fn gap(&self, axis: usize, a: f32, b: f32) -> f32 {
        let (direct, circuit) = ((a - b).abs(), self.sides()[axis] as f32 * self.spacing(axis));
        if self.toroidal { direct.min(circuit - direct) } else { direct }
    }

    fn gaps(&self, a: usize, b: usize) -> [f32; 3] {
        let (a, b) = (self.position(a), self.position(b));
        [0, 1, 2].map(|axis| self.gap(axis, a[axis], b[axis]))
    }

    fn extent(&self) -> [f32; 3] {
        let [x, y, z] = self.sides().map(|side| (side - 1) as f32);
        [x + self.indent(self.height.min(2) - 1), y * self.spacing(1), z]
    }
}
