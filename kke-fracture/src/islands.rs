//! Which chunks still hang together.

/// Groups chunks that live bonds connect. Once its buffers have grown it allocates nothing.
///
/// ```
/// let mut islands = kke_fracture::Islands::default();
/// assert_eq!(islands.find(4, [[0, 2], [3, 2]]), 2);
/// assert_eq!(islands.members(0), [0, 2, 3]);
/// assert_eq!(islands.labels(), [0, 1, 0, 0]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Islands {
    labels: Vec<u32>,
    members: Vec<u32>,
    /// Where each island's members end.
    ends: Vec<u32>,
}

impl Islands {
    /// Finds the islands among `chunks` chunks, and returns how many there are.
    ///
    /// Islands are numbered in the order of their lowest chunks. A bond that names a chunk out of
    /// range is ignored.
    pub fn find(&mut self, chunks: usize, bonds: impl IntoIterator<Item = [u32; 2]>) -> usize {
        let parents = &mut self.labels;
        parents.clear();
        parents.extend((0..=u32::MAX).take(chunks));
        for bond in bonds.into_iter().filter(|bond| bond.iter().all(|&chunk| (chunk as usize) < chunks)) {
            let [a, b] = bond.map(|chunk| root(parents, chunk));
            parents[a.max(b) as usize] = a.min(b);
        }
        // A parent has a lower index than its child, so it has its label by the time the child asks.
        self.ends.clear();
        for chunk in 0..parents.len() {
            let parent = parents[chunk] as usize;
            if parent == chunk {
                parents[chunk] = self.ends.len() as u32;
                self.ends.push(0);
            } else {
                parents[chunk] = parents[parent];
            }
            self.ends[parents[chunk] as usize] += 1;
        }
        let mut start = 0;
        self.ends.iter_mut().for_each(|size| start += std::mem::replace(size, start));
        self.members.resize(self.labels.len(), 0);
        for (&label, chunk) in self.labels.iter().zip(0..) {
            self.members[self.ends[label as usize] as usize] = chunk;
            self.ends[label as usize] += 1;
        }
        self.ends.len()
    }

    /// How many islands were found.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The island of each chunk.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The chunks of an island in rising order; none if there is no such island.
    pub fn members(&self, island: usize) -> &[u32] {
        let Some(&end) = self.ends.get(island) else { return &[] };
        let start = island.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.members[start as usize..end as usize]
    }

    /// The chunks of each island in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.count()).map(|island| self.members(island))
    }

    pub(crate) fn of(count: usize, links: impl IntoIterator<Item = [u32; 2]>) -> Self {
        let mut islands = Self::default();
        islands.find(count, links);
        islands
    }
}

fn root(parents: &mut [u32], mut chunk: u32) -> u32 {
    while parents[chunk as usize] != chunk {
        parents[chunk as usize] = parents[parents[chunk as usize] as usize];
        chunk = parents[chunk as usize];
    }
    chunk
}
