//! A function that branches on a state: `match`, `switch`, `when` or a row of `if`s.
//!
//! Its tests show which variables it branches on, and their values. It is then worked out for each
//! pair of values, so that the order of arms, wildcards and early returns count as they do in the
//! language. It either says whether a move is allowed, or gives the next states.

use rustc_hash::FxHashSet;

use super::super::table::{Doubt, Row, Standing, Table, Term, are_kin};
use super::super::tree::{Item, Role, among, is_self};
use super::evaluate::{Run, Value, Variable};
use super::fields::{FROM, TO, gist};
use super::maps::best;
use super::values::Reader;

impl<'a> Reader<'a> {
    pub fn branches(&self, parameters: &'a [Item], body: &'a Item) -> Option<Table> {
        let mut variables = Vec::new();
        self.tests(body, &mut variables);
        let tested =
            FxHashSet::from_iter(variables.iter().flat_map(|it| &it.values).map(|it| it.at.start));
        variables.iter_mut().for_each(|it| it.values = distinct(std::mem::take(&mut it.values)));
        variables.sort_by_key(|it| std::cmp::Reverse((it.values.len(), it.is_looked_up)));
        let first = variables.first().filter(|it| it.values.len() > 1)?;
        let mut results = Vec::new();
        self.constants(body, &mut results);
        results.retain(|it| !tested.contains(&it.at.start));

        let mut tables = Vec::new();
        let partner = variables[1..].iter().find(|it| is_like(&it.values, &first.values));
        if let Some(second) = partner.or(variables[1..].iter().find(|it| it.is_looked_up)) {
            let mut pair = [first, second];
            pair.sort_by_key(|it| order(it, parameters));
            tables.push(self.permitted(pair, &results, body));
        }
        for (at, state) in
            variables.iter().enumerate().take(2).filter(|(_, it)| is_like(&it.values, &results))
        {
            tables.push(self.successors(
                state,
                variables.get(1 - at).filter(|it| !it.values.is_empty()),
                body,
            ));
        }
        let mut table = best(tables).filter(Table::is_machine)?;
        // Many functions test states for other ends, and give results that mean nothing here.
        if table.doubt.is_some() {
            table.standing = table.standing.min(Standing::Possible);
        }
        Some(table)
    }

    fn tests(&self, item: &'a Item, variables: &mut Vec<Variable<'a>>) {
        match (item.role, &*item.text, &item.parts[..]) {
            (Role::Function | Role::Class | Role::Enum, ..) => return,
            (Role::Match, _, [subject, arms @ ..]) => {
                arms.iter().for_each(|arm| self.note(subject, &arm.parts[0], variables));
            }
            (Role::Operator, "==", [a, b]) if self.constness(a) > self.constness(b) => {
                self.note(b, a, variables)
            }
            (Role::Operator, "==" | "is", [subject, pattern]) => {
                self.note(subject, pattern, variables)
            }
            (Role::Operator, "in", [subject, all]) => {
                match self.parts(all, &mut Table::default()) {
                    Some(all) if !self.scopes.is_local(&item.parts[1]) || !all.is_empty() => {
                        all.into_iter().for_each(|pattern| self.note(subject, pattern, variables));
                    }
                    _ => variable(subject, variables)
                        .into_iter()
                        .for_each(|it| it.is_looked_up = true),
                }
            }
            _ => {}
        }
        item.parts.iter().for_each(|part| self.tests(part, variables));
    }

    /// Of the two sides of `==`, the one for which this is greater is the constant.
    fn constness(&self, item: &Item) -> u8 {
        match item.role {
            Role::String => 3,
            Role::Name if self.scopes.is_local(item) || is_self(&item.text) => 0,
            Role::Name => 1 + u8::from(item.is_capitalised()),
            _ => 0,
        }
    }

    fn note(&self, subject: &'a Item, pattern: &'a Item, variables: &mut Vec<Variable<'a>>) {
        match pattern.role {
            Role::Operator => {
                let count = if pattern.text == "when" { 1 } else { pattern.parts.len() };
                pattern
                    .parts
                    .iter()
                    .take(count)
                    .for_each(|part| self.note(subject, part, variables));
            }
            Role::List if subject.is(Role::List) => {
                subject
                    .parts
                    .iter()
                    .zip(&pattern.parts)
                    .for_each(|(a, b)| self.note(a, b, variables));
            }
            _ => {
                let all =
                    self.parts(pattern, &mut Table::default()).filter(|_| pattern.is(Role::Name));
                let values = all
                    .unwrap_or_else(|| vec![pattern])
                    .into_iter()
                    .filter_map(|it| self.variant(it));
                let values = Vec::from_iter(values.filter(|it| {
                    it.is_state() && !it.name.starts_with(|c: char| c.is_ascii_digit())
                }));
                if let Some(variable) =
                    (!values.is_empty()).then(|| variable(subject, variables)).flatten()
                {
                    variable.values.extend(values);
                }
            }
        }
    }

    /// A constant, or a variant with what it carries, as in `State::Open(file)`.
    pub fn variant(&self, item: &'a Item) -> Option<Term> {
        let carries = matches!(item.role, Role::Call | Role::List)
            && !item.is_tuple()
            && item.is_capitalised();
        let is_declared = || {
            self.scopes
                .enums
                .iter()
                .flat_map(|it| &it.parts)
                .any(|it| it.is(Role::Variant) && it.text == item.text)
        };
        match carries
            && (item.owner.starts_with(char::is_uppercase)
                && self.scopes.function(&item.text).is_none()
                || is_declared())
        {
            true => Some(Term { family: item.family().into(), ..Term::new(&item.text, &item.at) }),
            false => self.term(item),
        }
    }

    fn constants(&self, item: &'a Item, found: &mut Vec<Term>) {
        let named = item.is(Role::Name).then(|| self.parts(item, &mut Table::default())).flatten();
        found.extend(
            named
                .unwrap_or_else(|| vec![item])
                .into_iter()
                .filter_map(|it| self.variant(it))
                .filter(Term::is_state),
        );
        if !matches!(item.role, Role::Function | Role::Throw) {
            item.parts.iter().for_each(|part| self.constants(part, found));
        }
    }

    /// `states` with the rest of their enum, if the file has one. Says whether it has.
    fn all_states(&self, states: Vec<Term>) -> (Vec<Term>, bool) {
        let states = distinct(states);
        let variants = |it: &'a Item| it.parts.iter().filter(|it| it.is(Role::Variant));
        let holds_all = |it: &&&'a Item| {
            states.iter().all(|state| variants(it).any(|it| it.text == state.name))
        };
        let found =
            self.scopes.enums.iter().filter(holds_all).min_by_key(|it| variants(it).count());
        let others =
            found.into_iter().flat_map(|it| variants(it)).map(|it| Term::new(&it.text, &it.at));
        (distinct(states.iter().cloned().chain(others).collect()), found.is_some())
    }

    /// For a function that says whether a move is allowed, by its result or by not failing.
    fn permitted(&self, pair: [&Variable; 2], results: &[Term], body: &'a Item) -> Table {
        let mut states = [&pair[0].values[..], &pair[1].values].concat();
        if pair[1].is_looked_up {
            let listed = |it: &&Term| {
                states.iter().any(|state| state.family == it.family) && self.is_listed(body, it)
            };
            states.extend(Vec::from_iter(results.iter().filter(listed).cloned()));
        }
        let (states, is_complete) = self.all_states(states);
        let mut table = Table::default();
        let mut runs = Vec::new();
        for from in states.iter().take_while(|_| self.spend(states.len())) {
            for to in &states {
                let mut run = Run::new(self, [Some((pair[0], from)), Some((pair[1], to))], true);
                let results = run.results(body);
                runs.push((from, to, results, run.named, run.doubt));
            }
        }
        let ever = |wanted: fn(&Value) -> bool| runs.iter().flat_map(|run| &run.2).any(wanted);
        let passes_in_silence =
            ever(|it| matches!(it, Value::Failure)) && !ever(|it| matches!(it, Value::Truth(true)));
        let answers = ever(|it| matches!(it, Value::Truth(_)));
        table.standing = if answers { Standing::Plain } else { Standing::Possible };
        for (from, to, results, named, doubt) in runs {
            // To stay where one is makes no arrow, unless the function names that very move.
            if from.key == to.key && named.iter().any(Option::is_none) {
                continue;
            }
            doubt.inspect(|it| table.doubt(Doubt::Computed, it));
            for result in results {
                let allows = match result {
                    Value::Truth(allows) => allows,
                    Value::Failure => false,
                    Value::Variable(at) => at == 1,
                    Value::Nothing => passes_in_silence,
                    Value::Unknown(_) if named[1].is_some() && answers || passes_in_silence => true,
                    Value::Constant(it)
                        if it.is(Role::Null) || it.is(Role::List) && it.parts.is_empty() =>
                    {
                        passes_in_silence
                    }
                    Value::Constant(it) if self.term(it).is_some_and(|it| it.key == to.key) => true,
                    Value::Constant(it) | Value::Unknown(it) | Value::Computed(it) => {
                        table.doubt(Doubt::Computed, it);
                        false
                    }
                };
                match (&named, allows) {
                    (_, false) => {}
                    ([None, None], _) => {
                        table.standing = Standing::Unlikely;
                        table.doubt(Doubt::Computed, body.parts.last().unwrap_or(body));
                    }
                    ([_, Some(at)] | [Some(at), _], _) => {
                        // Without the enum, "any target" may mean states that the function never names.
                        if named[1].is_none() && !is_complete {
                            table.doubt.get_or_insert((Doubt::Computed, at.clone()));
                        }
                        table.rows.push(Row {
                            from: from.clone(),
                            to: to.clone(),
                            event: Default::default(),
                            at: at.clone(),
                        });
                    }
                }
            }
        }
        table.listed.clone_from(&pair[0].values);
        table
    }

    /// Whether `term` is an element of a list, or comes from one that has a name.
    fn is_listed(&self, body: &Item, term: &Term) -> bool {
        !body.at.contains(&term.at.start)
            || body.holds(&mut |it| {
                it.is(Role::List) && it.parts.iter().any(|part| part.at == term.at)
            })
    }

    /// For a function that gives the next states, or sets the state itself.
    fn successors(&self, state: &Variable, event: Option<&Variable>, body: &'a Item) -> Table {
        let mut table = Table {
            listed: state.values.clone(),
            standing: if event.is_none() { Standing::Possible } else { Standing::Plain },
            ..Table::default()
        };
        let other = Term::default();
        let events = Vec::from_iter(event.iter().flat_map(|it| &it.values).chain([&other]));
        let (mut states, _) = self.all_states(state.values.clone());
        let (mut next, mut drawn) = (0, FxHashSet::default());
        while let Some(from) = states.get(next).cloned().filter(|_| self.spend(states.len())) {
            next += 1;
            for &given in &events {
                let mut run =
                    Run::new(self, [Some((state, &from)), event.map(|it| (it, given))], false);
                let results = run.results(body);
                run.doubt.inspect(|it| table.doubt(Doubt::Computed, it));
                let label = if run.named[1].is_some() { &*given.name } else { "" };
                for to in Vec::from_iter(
                    results.into_iter().flat_map(|it| self.targets(it, &from, &mut table)),
                ) {
                    let is_wild = run.named[0].is_none() && to.key == from.key;
                    if to.is_state() && !is_wild && drawn.insert((next, to.key.clone(), label)) {
                        table.connect(
                            std::slice::from_ref(&from),
                            std::slice::from_ref(&to),
                            label,
                        );
                        states.extend(states.iter().all(|it| it.key != to.key).then_some(to));
                    }
                }
            }
        }
        table
    }

    fn targets(&self, result: Value<'a>, from: &Term, table: &mut Table) -> Vec<Term> {
        let item = match result {
            Value::Constant(item) => item,
            Value::Unknown(item) | Value::Computed(item) => {
                table.doubt(Doubt::Computed, item);
                return Vec::new();
            }
            _ => return Vec::new(),
        };
        match self.variant(item) {
            Some(target) => vec![target],
            None => {
                table.standing = Standing::Plain;
                let mut targets = self.terms(item, table);
                targets.retain(|it| are_kin(it, from));
                targets
            }
        }
    }
}

fn variable<'v, 'a>(
    name: &'a Item,
    variables: &'v mut Vec<Variable<'a>>,
) -> Option<&'v mut Variable<'a>> {
    const MOST: usize = 32;
    let path = name.path()?;
    let at = variables.iter().position(|it| it.path == path).unwrap_or(variables.len());
    if at == variables.len() && at < MOST {
        variables.push(Variable { path, name, values: Vec::new(), is_looked_up: false });
    }
    variables.get_mut(at)
}

fn distinct(mut terms: Vec<Term>) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    terms.retain(|it| seen.insert(it.key.clone()));
    terms
}

/// Whether two sets of constants have one in common, or a type.
fn is_like(these: &[Term], those: &[Term]) -> bool {
    let keys = rustc_hash::FxHashMap::from_iter(these.iter().map(|it| (&it.key, it)));
    let family = these.first().map(|it| &it.family).filter(|it| it.starts_with(char::is_uppercase));
    those.iter().any(|it| {
        Some(&it.family) == family || keys.get(&it.key).is_some_and(|own| are_kin(own, it))
    })
}

/// The source comes before the target: by what they are called, else by the order of parameters.
fn order(variable: &Variable, parameters: &[Item]) -> impl Ord + use<> {
    let word = gist(&Item { owner: Default::default(), role: Role::Name, ..variable.name.clone() });
    let root = variable.path.split('.').next().unwrap_or_default();
    let place = parameters.iter().position(|it| it.text == root);
    (i8::from(among(TO, &word)) - i8::from(among(FROM, &word)), place, variable.name.at.start)
}
