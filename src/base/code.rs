//! The stable name of each kind of diagnostic, and its explanation.
//!
//! A code's doc comment is the one text behind `triglot explain`, `docs/diagnostics.md` and SARIF:
//! a summary on one line, an empty line, then why it matters and what settles it.

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)+) => {
        /// Programs and `allow` directives rely on these names, so none is ever removed.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            fn doc_lines(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($doc),+],)+
                }
            }
        }
    };
}

codes! {
    /// The text breaks the rules of its notation.
    ///
    /// Nothing in the block is compared until it can be read. The message points at the spot where
    /// reading stopped. If the block is in another notation than its tag says, change the tag; if
    /// it is no encoding at all, mark it `triglot: skip`.
    Syntax = "syntax",

    /// The text is valid, but uses something whose meaning triglot cannot state.
    ///
    /// A guess could turn into a false proof, so the block is not compared. Say the same thing in
    /// the way that the message suggests, or mark the block `triglot: skip`.
    Unsupported = "unsupported",

    /// A grammar departs from its standard in a way that leaves its meaning clear.
    ///
    /// triglot reads `|` as `/`, a `_` in a name, a rule at another margin and the like, but a
    /// strict RFC 5234 parser refuses them. Each habit is reported once, at its first place, with
    /// the strict form.
    Nonstandard = "nonstandard",

    /// A grammar uses an extension that a later RFC made to RFC 5234.
    ///
    /// `%s"…"` and `%i"…"` come from RFC 7405, and `#` lists from RFC 9110. Both are sound, but the
    /// document should cite them, and a tool that knows only RFC 5234 refuses them.
    Extension = "extension",

    /// Mermaid accepts this line, but reads something other than what it seems to say.
    ///
    /// triglot reads the line as Mermaid does, since that is the picture that readers see. Rewrite
    /// it as the message suggests, so that source and picture say the same.
    Misread = "misread",

    /// A stroke or word of a text diagram belongs to no box or arrow.
    ///
    /// It may be part of an arrow, so leaving it out could change the meaning. Join the line to its
    /// boxes, move the label next to its line, or begin a margin note with `←`.
    Untraceable = "untraceable",

    /// A spot in a drawing can be read in more than one way.
    ///
    /// Two lines may cross or join, or a label may belong to either of two lines. triglot does not
    /// guess. Redraw the spot as the message suggests; `triglot parse` shows what is read.
    Ambiguous = "ambiguous",

    /// A text diagram has lost the blanks that held its columns together.
    ///
    /// This happens when a diagram passes through HTML or a word processor. Restore it from its
    /// source, or empty the block and let `triglot sync` redraw it from another encoding.
    Alignment = "alignment",

    /// Text near a drawing was taken for a title, legend or margin note, and means nothing.
    ///
    /// If the text is a label, put it next to its line. If it is a note, begin it with `←`, or move
    /// it out of the block.
    Aside = "aside",

    /// The input is past a limit.
    ///
    /// Limits keep time and memory bounded, and reaching one never counts as agreement. The message
    /// names the limit: raise it with `--limit NAME=N`, or under `[limits]` in `triglot.toml`.
    Limit = "limit",

    /// The output could not say everything that the input says.
    ///
    /// The notation that was asked for has no way to write some part of the input. Choose another
    /// notation, or reword the part that the message points at.
    Lossy = "lossy",

    /// A text diagram could not be made as narrow as was asked.
    ///
    /// The diagram is still written, and is right. Shorten its longest labels, or allow more
    /// columns.
    Width = "width",

    /// The diagram is larger than Mermaid will draw.
    ///
    /// Unless a site raises `maxTextSize` or `maxEdges`, Mermaid shows an error in place of a
    /// diagram with more than 50,000 characters, or a flowchart with more than 500 arrows. Split
    /// the diagram, or draw less detail.
    MermaidSize = "mermaid-size",

    /// A file could not be read or written.
    ///
    /// The message gives the reason from the operating system. The other files are still checked.
    Io = "io",

    /// A name or a label has bytes that are not UTF-8, or a file is no text at all.
    ///
    /// Two different words in another character set would look the same, so the block is not
    /// compared. Save the file as UTF-8. Such bytes do no harm in prose or in a comment.
    NotText = "not-text",

    /// The command was asked for something that it cannot do.
    ///
    /// A flag, an argument or a setting in `triglot.toml` is wrong. `triglot COMMAND --help` lists
    /// what the command takes.
    Usage = "usage",

    /// A directive is unknown or malformed, or matches nothing in its block.
    ///
    /// A directive that did nothing would hide a slip, such as a `hide` for a label that has since
    /// been renamed. Correct it or remove it. An `include` must also name a file inside the
    /// project.
    Directive = "directive",

    /// One encoding allows a run that another does not.
    ///
    /// The report gives the shortest such run, and its place in each source. Correct the encoding
    /// that is wrong, or let `triglot sync` rewrite the others from the authority. If only the
    /// wording differs, bridge it with `triglot: alias`.
    Mismatch = "mismatch",

    /// Two encodings allow the same runs, but those runs pass through differently named states.
    ///
    /// Swapping `yes` and `no`, or sending `pass` to `FAILED`, leaves the runs as they were and
    /// still changes what a reader is told. Make the same run lead to the same name in each
    /// encoding.
    Names = "names",

    /// One twin has an arrow that another lacks.
    ///
    /// Twins are drawings that share most of their box names, and every arrow on which they differ
    /// is listed. Add the arrow to one, or remove it from the other.
    Unmatched = "unmatched",

    /// Two encodings give one arrow guards that say different things.
    ///
    /// Guards are compared as logic, so `n < 3` equals `!(n >= 3)`. `n > 4` equals `n >= 5` only if
    /// an action such as `n++` shows that `n` is a whole number. Correct the guard that is wrong.
    Guards = "guards",

    /// Two encodings quote one string, and spell it differently.
    ///
    /// Spacing and hyphens do not count in names, but a quoted string is the very text that is
    /// sent. Spell it alike in both.
    Spelling = "spelling",

    /// No run reaches a state, so nothing verifies the arrows that leave it.
    ///
    /// In a spec this is an error, because those arrows are no part of the proof. In a lone drawing
    /// it is a warning. Draw the way there, or name the boxes where runs begin with
    /// `triglot: start NAME, …`.
    Unreachable = "unreachable",

    /// A state has no arrows, or only one to the end.
    ///
    /// The drawing has a start marker, and no run gets from there to this state, so it is compared
    /// with nothing. It is often left over from a rename, or its id is mistyped. Connect it or
    /// remove it.
    Isolated = "isolated",

    /// No run that enters a state can reach an end.
    ///
    /// The drawing has ends, but from here every way leads round a loop. Draw the way out, or, if
    /// runs may stop here, name the state in `triglot: end NAME, …`.
    Endless = "endless",

    /// One event leads from one state to two different states.
    ///
    /// A reader cannot tell which arrow is taken, and triglot allows either. Tell the two apart
    /// with guards, as in `retry [n < 3]`, or remove one. If both have guards, the message gives a
    /// value that passes both. In a flowchart, labels with no guard count only at decisions.
    TwoWays = "two-ways",

    /// A guard can never hold.
    ///
    /// Its conditions contradict each other, as in `n > 5 && n < 3`, or no run gives a counter the
    /// value that it asks for. So its arrow is never taken. Mend the guard, or the action that
    /// should step the counter.
    DeadGuard = "dead-guard",

    /// One event has several guards on a variable, and some value passes none.
    ///
    /// `amount < 1000` and `amount > 1000` leave out 1000, and the event is then not allowed. Widen
    /// a guard, or add an arrow with `[else]`. A single guard is a limit, and leaves no gap.
    GuardGap = "guard-gap",

    /// A decision lacks an answer.
    ///
    /// It has a `yes` and no `no`, or the other way round, or it asks a question and has fewer than
    /// two ways out. Draw what happens otherwise.
    Unanswered = "unanswered",

    /// An error state has no way on.
    ///
    /// A box whose name speaks of an error, a failure or a timeout has no arrow out and is not
    /// marked as an end. Draw the recovery, or say that runs stop here with an arrow to an end
    /// marker or with `triglot: end NAME, …`.
    StuckError = "stuck-error",

    /// A spec holds no symbols, so there is nothing to compare.
    ///
    /// Encodings that say nothing would agree for no reason. Label the arrows or boxes, or hide
    /// less.
    NoSymbols = "no-symbols",

    /// The encodings could be neither proved equivalent nor told apart.
    ///
    /// The message says what stood in the way. An undecided spec never passes.
    Undecided = "undecided",

    /// An encoding marks no end, so it is compared on its runs only.
    ///
    /// It takes the ends of the other encodings, so where runs may stop is not verified. Draw an
    /// end marker, or name the ends with `triglot: end NAME, …`.
    NoEnd = "no-end",

    /// A guard, an action, an arrow or a state rule was compared with nothing.
    ///
    /// The rest of the spec agrees, and the verdict names the facets that are left unverified. Give
    /// the other encodings the same guard or name, or label the arrow.
    Unverified = "unverified",

    /// Arrow labels were compared with nothing.
    ///
    /// The drawing was read by its boxes, because no other encoding has its labels. Use the same
    /// words in each encoding, or accept this with `triglot: read boxes`.
    UnverifiedLabels = "unverified-labels",

    /// A drawing took a labelled start or end from its twin.
    ///
    /// The drawing has no marker of its own, so the label on the twin's marker is compared only
    /// with itself. Draw the marker, with its label.
    Borrowed = "borrowed",

    /// Only one twin shows a box name.
    ///
    /// The two drawings allow the same runs, but call a state by different names. Use one name in
    /// both, or bridge them with `triglot: alias`.
    Renamed = "renamed",

    /// A Mermaid box goes by its id, because another encoding uses that and not its label.
    ///
    /// Readers of the picture see the label, which nothing verifies. This is a note, and a warning
    /// if the label is another box's name. Show the name that the other encodings use.
    NamedById = "named-by-id",

    /// A link has no head, so it runs in reading order.
    ///
    /// It is taken to run from the end that comes first. Draw a head on it, so that its direction
    /// does not rest on the layout.
    Headless = "headless",

    /// A grammar uses a name that nothing defines.
    ///
    /// Neither the block, nor another grammar of its document, nor the core rules of RFC 5234
    /// define the name. Define it, correct its spelling, or say where it comes from, as in
    /// `name = <see RFC 3986>`. In a spec, a name that a drawing has as a symbol needs no
    /// definition.
    Undefined = "undefined",

    /// Nothing uses a rule, and it is not the start rule.
    ///
    /// The start rule does not reach it, so no comparison covers it. Use it or remove it. If the
    /// grammar has several entry points, name the one that counts with `triglot: start NAME`.
    Unused = "unused",

    /// A rule is defined twice.
    ///
    /// Rule names do not depend on case. triglot reads the rule as either definition, where other
    /// tools take one or refuse both. Remove one, or add alternatives with `=/`.
    Duplicate = "duplicate",

    /// A rule can never finish, so it matches no text.
    ///
    /// Every alternative leads back to the rule, or to another that cannot finish, as in
    /// `list = item list`. Add an alternative that stops. State rules of a machine that is meant to
    /// run for ever can say so with `triglot: allow never-ending`.
    NeverEnding = "never-ending",

    /// `=/` adds to a rule that is not defined.
    ///
    /// The alternatives are read as the whole rule. Write `=` for the first of them. If the rule is
    /// defined in another document, say so with `name = <see RFC 3501>`.
    NoBase = "no-base",

    /// A range or a count runs backwards, so nothing matches it.
    ///
    /// In `%x5A-41` and in `5*2item` the least is more than the most. Swap the two.
    EmptyRange = "empty-range",

    /// A checksum covers these rules by name only.
    ///
    /// A change inside a kept rule does not change the checksum. Open the rule with
    /// `triglot: open RULE`, `--open` or `--depth` to cover its definition too.
    Kept = "kept",

    /// A block could have joined a spec, and did not.
    ///
    /// It was compared with nothing, though a reader may think that it was. Give it and the spec's
    /// blocks the directive `triglot: spec NAME`, or mark it `triglot: skip`.
    Ungrouped = "ungrouped",

    /// A table of forbidden transitions lists an arrow that a twin draws.
    ///
    /// The document both allows the transition and forbids it. Remove the arrow or the row.
    Forbidden = "forbidden",

    /// A spec lacks a notation that is required.
    ///
    /// `--require`, or `require` in `triglot.toml`, lists the notations that every spec must have.
    /// Add an empty block with the missing tag, and `triglot sync` fills it in.
    Incomplete = "incomplete",

    /// A pin does not hold the spec's checksum.
    ///
    /// The encodings agree with each other, but their meaning has changed since it was pinned. If
    /// the change is meant, `triglot sync` updates the pin.
    StalePin = "stale-pin",

    /// A pin is a placeholder, is mistyped, or has no spec.
    ///
    /// A pin is 8 to 64 hex digits of the checksum, in a section that holds the spec's blocks.
    /// `triglot sync` fills in a placeholder.
    BadPin = "bad-pin",

    /// A spec, a member or a facet that `triglot.lock` lists is no longer compared.
    ///
    /// Copies that drift far enough stop looking like copies, and would then pass unchecked. Bring
    /// them together again, or give each the directive `triglot: spec NAME`. If the spec was meant
    /// to go, or was renamed or moved, run `triglot lock`.
    Lost = "lost",

    /// `triglot.lock` holds a finding that is no longer there.
    ///
    /// While its line stays, the fault could come back unnoticed. `triglot lock` removes it.
    Mended = "mended",

    /// `triglot.lock` is damaged, or was written by a later release.
    ///
    /// Nothing is held to a lock that can be read only in part. After a merge conflict, delete the
    /// markers and keep the lines of both sides. Otherwise restore the file, or upgrade triglot.
    BadLock = "bad-lock",

    /// `lint` passed over an untagged block that is not plainly a machine.
    ///
    /// Only `--verbose` lists these. To have one judged, tag it with its notation, such as `ascii`.
    Unjudged = "unjudged",

    /// A diagram shows little of its grammar.
    ///
    /// The rules beneath the start rule were kept as one symbol each. Open more of them with
    /// `--depth` or `--open`, or choose another rule with `--rule`.
    Shallow = "shallow",

    /// `sync` would rewrite this block or pin.
    ///
    /// It disagrees with the authority of its spec. Run `triglot sync` without `--check`, and
    /// commit the result.
    Stale = "stale",

    /// `sync` cannot rewrite this block.
    ///
    /// `sync` writes only from a grammar or from a block marked `triglot: authority`, and only what
    /// reads back with the same meaning. The message says which is lacking. The block is left as it
    /// was.
    Unsynced = "unsynced",

    /// The meaning changed between two versions.
    ///
    /// `triglot diff` gives the shortest run that is newly allowed or newly forbidden. A diagram
    /// that was only redrawn or reordered does not count as changed.
    Changed = "changed",

    /// The text cannot be derived from the rule.
    ///
    /// The report points at the furthest place that any derivation reached, and says what could
    /// have come next.
    NoMatch = "no-match",

    /// The spec does not allow an event of the log.
    ///
    /// The report gives the event, those that the spec allows there, and any guard that stood in its
    /// way. Either the system or the spec is wrong.
    NotAllowed = "not-allowed",

    /// A run of the log stops short of an end.
    ///
    /// Every event was allowed, but the spec does not let a run stop there. The log may have been
    /// cut off, or the system may have stalled.
    Unfinished = "unfinished",

    /// No run of the log takes a transition.
    ///
    /// The log says nothing of that part of the spec. `triglot examples` prints runs that cover
    /// every transition.
    Uncovered = "uncovered",
}

impl Code {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// What the code means, as one sentence of Markdown.
    pub fn summary(self) -> &'static str {
        self.doc_lines()[0].trim_start()
    }

    /// The summary, and then why it matters and what settles it, as Markdown with no final LF.
    pub fn explanation(self) -> String {
        self.doc_lines().iter().map(|line| line.trim_start()).collect::<Vec<_>>().join("\n")
    }

    /// Whether an error with this code leaves the question open, rather than answering it.
    pub fn prevents_verdict(self) -> bool {
        matches!(
            self,
            Self::Syntax
                | Self::Unsupported
                | Self::Untraceable
                | Self::Ambiguous
                | Self::Alignment
                | Self::Limit
                | Self::Lossy
                | Self::Io
                | Self::NotText
                | Self::BadLock
                | Self::Usage
                | Self::Directive
                | Self::Undecided
                | Self::Unsynced
        )
    }
}
