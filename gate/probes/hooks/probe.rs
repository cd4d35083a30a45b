// The body of a module added to each instrumented file. docs/reference/probes.md describes the switch and the log.
// It names `std` itself, so that it builds in every edition and in `no_std` crates.
extern crate std;
use self::std::{borrow::Cow, cell::RefCell, cmp::Ordering, io::Write, marker::PhantomData, prelude::v1::*};

/// The harness gives each test a thread of its name.
#[derive(Default)]
pub struct Test {
    run: i64,
    fuel: i64,
    nudge: i64,
    active: Vec<i64>,
    seen: self::std::collections::BTreeSet<i64>,
    hits: i64,
    leaves: i64,
    changed: bool,
}

self::std::thread_local!(static TEST: RefCell<Test> = RefCell::new(Test::start()));

impl Test {
    fn start() -> Test {
        let setting = self::std::env::var("AGY_GATE_PROBE").unwrap_or_default();
        let mut numbers = setting.split(' ').map(|field| field.parse().unwrap_or(0));
        let mut next = || numbers.next().unwrap_or(0);
        let (run, fuel, nudge) = (next(), next(), next());
        Test { run, fuel, nudge, active: numbers.collect(), ..Test::default() }
    }

    fn log(&self, mark: &str, number: i64) {
        let thread = self::std::thread::current();
        let name = thread.name().filter(|name| *name != "main").unwrap_or("");
        let line = self::std::format!("{}\t{}{}\t\t{}\n", self.run, mark, number, name);
        let file = self::std::fs::OpenOptions::new().append(true).create(true).open("LOG_FILE");
        let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
    }

    fn record(&mut self, id: i64) {
        if self.seen.insert(id) {
            self.log("", id);
        }
    }

    fn is_active(&mut self, id: i64) -> bool {
        self.hits += 1;
        if !self.active.is_empty() {
            if self.hits > self.fuel && !self::std::thread::panicking() {
                None::<()>.expect("agy-gate: this probe made an endless loop");
            }
            return self.active.contains(&id);
        }
        self.record(id);
        if self.hits % 4096 == 0 {
            self.log("*", self.hits);
        }
        false
    }

    /// Whether to change this part of a value, and which way: every part, or under a nudge one part alone.
    pub fn step(&mut self) -> i64 {
        self.leaves += 1;
        if self.nudge != 0 && self.nudge.abs() != self.leaves {
            return 0;
        }
        self.changed = true;
        if self.nudge < 0 { -1 } else { 1 }
    }
}

pub fn value<F: FnOnce(&mut Test)>(id: i64, spoil: F) -> bool {
    let apply = |test: &mut Test| {
        test.changed = false;
        if test.is_active(id) {
            let before = test.leaves;
            spoil(test);
            if test.nudge >= 1_000_000_000 && before < 1000 {
                test.log("*", test.leaves);
            }
        }
        if test.changed {
            test.record(id);
        }
        test.changed
    };
    TEST.try_with(|test| test.try_borrow_mut().map_or(false, |mut test| apply(&mut test))).unwrap_or(false)
}

pub fn on(id: i64) -> bool {
    value(id, |test| test.changed = true)
}

pub trait Wrong {
    fn agy_wrong(&mut self, t: &mut Test);
}

macro_rules! wrong {
    ($($kind:ty),+ => |$it:ident, $step:ident| $wrong:expr) => {$(
        impl<'a> Wrong for $kind {
            fn agy_wrong(&mut self, t: &mut Test) {
                let ($it, $step) = (&*self, t.step());
                if $step != 0 {
                    *self = $wrong;
                }
            }
        }
    )+};
}

wrong!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => |it, step| it.wrapping_add(step as _));
wrong!(f32, f64 => |it, step| if !it.is_finite() { 0.0 } else if step > 0 { it + 1.0 } else { it * 0.99999 - 1e-9 });
wrong!(bool => |it, _step| !it);
wrong!(char => |it, _step| if *it == '~' { '!' } else { '~' });
wrong!(&'a str => |it, _step| if *it == "wrong" { "" } else { "wrong" });
wrong!(&'a [u8] => |it, _step| if it.is_empty() { b"wrong" } else { &it[1..] });
wrong!(Cow<'a, [u8]> => |it, _step| Cow::Owned([&it[..], &b"~"[..]].concat()));
wrong!(self::std::path::PathBuf => |it, _step| it.join("wrong"));
wrong!(self::std::time::SystemTime => |it, _step| it.checked_add(self::std::time::Duration::from_secs(1)).unwrap_or(*it));
wrong!(Ordering => |it, _step| if *it == Ordering::Equal { Ordering::Less } else { it.reverse() });
wrong!(self::std::time::Duration => |it, _step| it.saturating_add(self::std::time::Duration::from_secs(1)));

impl Wrong for String {
    fn agy_wrong(&mut self, t: &mut Test) {
        match t.step() {
            1 if t.nudge == 0 && self != "wrong" => *self = "wrong".to_string(),
            1 => self.push('~'),
            -1 => self.insert(0, '~'),
            _ => {}
        }
    }
}

impl<'a> Wrong for Cow<'a, str> {
    fn agy_wrong(&mut self, t: &mut Test) {
        self.to_mut().agy_wrong(t)
    }
}

impl<T: Wrong> Wrong for Option<T> {
    fn agy_wrong(&mut self, t: &mut Test) {
        self.iter_mut().for_each(|it| it.agy_wrong(t))
    }
}

impl<T: Wrong, E> Wrong for Result<T, E> {
    fn agy_wrong(&mut self, t: &mut Test) {
        self.iter_mut().for_each(|it| it.agy_wrong(t))
    }
}

impl<T: Wrong> Wrong for Vec<T> {
    fn agy_wrong(&mut self, t: &mut Test) {
        self.iter_mut().for_each(|it| it.agy_wrong(t));
        if self.len() > 1 && t.step() != 0 {
            self.pop();
        }
    }
}

impl<A: Wrong, B: Wrong> Wrong for (A, B) {
    fn agy_wrong(&mut self, t: &mut Test) {
        self.0.agy_wrong(t);
        self.1.agy_wrong(t)
    }
}

pub struct Kind<T>(PhantomData<T>);

pub fn kind<T>(_: &T) -> Kind<T> {
    Kind(PhantomData)
}

/// A call on `&&&Kind<T>` finds the first of these that fits `T`, so it builds for every type.
pub mod tiers {
    use super::{std::prelude::v1::*, Kind, Test, Wrong};

    pub trait AgyKnown<T> {
        fn agy_spoil(&self, it: &mut T, t: &mut Test);
    }
    pub trait AgyHolder<T> {
        fn agy_spoil(&self, it: &mut T, t: &mut Test);
    }
    pub trait AgyUnknown<T> {
        fn agy_spoil(&self, _: &mut T, _: &mut Test) {}
    }

    impl<'a, 'b, T: Wrong> AgyKnown<T> for &'a &'b Kind<T> {
        fn agy_spoil(&self, it: &mut T, t: &mut Test) {
            it.agy_wrong(t)
        }
    }
    impl<'a, T> AgyHolder<Option<T>> for &'a Kind<Option<T>> {
        fn agy_spoil(&self, it: &mut Option<T>, t: &mut Test) {
            if it.is_some() && t.step() != 0 {
                *it = None;
            }
        }
    }
    impl<'a, T> AgyHolder<Vec<T>> for &'a Kind<Vec<T>> {
        fn agy_spoil(&self, it: &mut Vec<T>, t: &mut Test) {
            if !it.is_empty() && t.step() != 0 {
                it.pop();
            }
        }
    }
    impl<'a, 'b, T> AgyHolder<&'b [T]> for &'a Kind<&'b [T]> {
        fn agy_spoil(&self, it: &mut &'b [T], t: &mut Test) {
            if !it.is_empty() && t.step() != 0 {
                *it = &it[1..];
            }
        }
    }
    impl<T> AgyUnknown<T> for Kind<T> {}
}
