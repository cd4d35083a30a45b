// The body of a module added to each instrumented file. docs/reference/probes.md describes the switch and the log.
// It names `std` itself, so that it builds in every edition and in `no_std` crates.
// Each generic that it uses is compiled anew for every file, so it uses few, and `inline` spares what is never called.
extern crate std;
use self::std::{borrow::Cow, cell::RefCell, cmp::Ordering, io::Write, marker::PhantomData, prelude::v1::*};

/// The harness gives each test a thread of its name.
pub struct Test {
    run: i64,
    fuel: i64,
    nudge: i64,
    probing: bool,
    /// For each spot, the flags below.
    spots: Vec<u8>,
    hits: i64,
    leaves: i64,
    changed: bool,
}

const ACTIVE: u8 = 1;
const SEEN: u8 = 2;

self::std::thread_local!(static TEST: RefCell<Test> = RefCell::new(Test::start()));

impl Test {
    fn start() -> Test {
        let mut test = Test { run: 0, fuel: 0, nudge: 0, probing: false, spots: Vec::new(), hits: 0, leaves: 0, changed: false };
        let setting = match self::std::env::var_os("AGY_GATE_PROBE") {
            Some(setting) => setting,
            None => return test,
        };
        let (mut field, mut number, mut sign) = (0, 0, 1);
        let (bytes, mut at) = (setting.to_str().unwrap_or("").as_bytes(), 0);
        while at <= bytes.len() {
            match if at < bytes.len() { bytes[at] } else { b' ' } {
                b'-' => sign = -1,
                b' ' => {
                    match field {
                        0 => test.run = number,
                        1 => test.fuel = number,
                        2 => test.nudge = sign * number,
                        _ => *test.flags(number) = ACTIVE,
                    }
                    test.probing = field > 2;
                    field += 1;
                    number = 0;
                }
                digit => number = 10 * number + (digit as i64 - 48),
            }
            at += 1;
        }
        test
    }

    fn flags(&mut self, id: i64) -> &mut u8 {
        while self.spots.len() <= id as usize {
            self.spots.push(0);
        }
        &mut self.spots[id as usize]
    }

    fn log(&self, mark: &str, number: i64) {
        let thread = self::std::thread::current();
        let name = match thread.name() {
            Some("main") | None => "",
            Some(name) => name,
        };
        let line = self::std::format!("{}\t{}{}\t\t{}\n", self.run, mark, number, name);
        if let Ok(mut file) = self::std::fs::OpenOptions::new().append(true).open("LOG_FILE") {
            let _ = file.write(line.as_bytes());
        }
    }

    fn record(&mut self, id: i64) {
        if *self.flags(id) & SEEN == 0 {
            *self.flags(id) |= SEEN;
            self.log("", id);
        }
    }

    fn is_active(&mut self, id: i64, matters: bool) -> bool {
        self.hits += 1;
        if self.probing {
            if self.hits > self.fuel && !self::std::thread::panicking() {
                None::<()>.expect("agy-gate: this probe made an endless loop");
            }
            return matters && *self.flags(id) & ACTIVE != 0;
        }
        if matters {
            self.record(id);
        }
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

fn pass(id: i64, matters: bool, spoil: &mut dyn FnMut(&mut Test)) -> bool {
    let apply = |test: &RefCell<Test>| {
        let mut test = match test.try_borrow_mut() {
            Ok(test) => test,
            Err(_) => return false,
        };
        test.changed = false;
        if test.is_active(id, matters) {
            let before = test.leaves;
            spoil(&mut test);
            if test.nudge >= 1_000_000_000 && before < 1000 {
                test.log("*", test.leaves);
            }
        }
        if test.changed {
            test.record(id);
        }
        test.changed
    };
    TEST.try_with(apply).unwrap_or(false)
}

pub fn value(id: i64, spoil: &mut dyn FnMut(&mut Test)) {
    pass(id, true, spoil);
}

pub fn when(id: i64, matters: bool) -> bool {
    pass(id, matters, &mut |test| test.changed = true)
}

pub fn on(id: i64) -> bool {
    when(id, true)
}

pub fn force(id: i64, wanted: bool, actual: bool) -> bool {
    when(id, actual != wanted) != actual
}

pub trait Wrong {
    fn agy_wrong(&mut self, t: &mut Test);
}

macro_rules! wrong {
    ($($kind:ty),+ => |$it:ident, $step:ident| $wrong:expr) => {$(
        impl<'a> Wrong for $kind {
            #[inline]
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
    #[inline]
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
    #[inline]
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
