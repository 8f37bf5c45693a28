//! The tree of a document's sections.

pub type SectionId = usize;

#[derive(Debug)]
pub struct Outline {
    /// In source order, so a section comes after those that hold it.
    sections: Vec<Section>,
}

#[derive(Debug, Default)]
struct Section {
    title: String,
    level: usize,
    parent: Option<SectionId>,
}

impl Default for Outline {
    fn default() -> Self {
        Self { sections: vec![Section::default()] }
    }
}

impl Outline {
    /// The whole document.
    pub const ROOT: SectionId = 0;

    /// Begins a section under a heading. Levels count from 1.
    pub fn open(&mut self, level: usize, title: String) {
        self.sections.push(Section { title, level, parent: Some(self.parent_at(level)) });
    }

    /// The section that would hold a heading of this level, if it came next.
    pub(super) fn parent_at(&self, level: usize) -> SectionId {
        let mut around = self.around(self.current());
        around.find(|&id| self.sections[id].level < level).unwrap_or(Self::ROOT)
    }

    /// The section that was begun last.
    pub fn current(&self) -> SectionId {
        self.sections.len() - 1
    }

    pub fn title(&self, section: SectionId) -> &str {
        &self.sections[section].title
    }

    /// The section and those that hold it, smallest first.
    pub fn around(&self, section: SectionId) -> impl Iterator<Item = SectionId> {
        std::iter::successors(Some(section), |&id| self.sections[id].parent)
    }

    pub fn holds(&self, outer: SectionId, inner: SectionId) -> bool {
        self.around(inner).any(|id| id == outer)
    }

    /// The smallest section that holds both.
    pub fn common(&self, a: SectionId, b: SectionId) -> SectionId {
        self.around(a).find(|&id| self.holds(id, b)).unwrap_or(Self::ROOT)
    }

    pub fn depth(&self, section: SectionId) -> usize {
        self.around(section).count()
    }
}
