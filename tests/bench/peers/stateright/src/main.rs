//! The atomic model, `kip320` at 3/2/2/3. The one argument is the number of threads.
//! As in atomic.pml, epochs and leaders are stored plus one, and 0 means none.
use stateright::{Checker, Model, Property};

const REPLICAS: usize = 3;
const LOG_SIZE: usize = 2;
const WRITES: u8 = 2;
const EPOCHS: usize = 4;

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
struct State {
    log: [[u8; LOG_SIZE]; REPLICAS], // id * 16 + epoch, 0 if empty
    leo: [u8; REPLICAS],
    hw: [u8; REPLICAS],
    epoch: [u8; REPLICAS],
    view: [u8; REPLICAS],
    decided_leader: [u8; EPOCHS + 1],
    decided_isr: [u8; EPOCHS + 1],
    latest: u8,
    written: u8,
    isr: u8,
}

impl State {
    fn leads(&self, b: usize) -> bool {
        self.decided_leader[self.epoch[b] as usize] as usize == b + 1
    }

    fn decide(&mut self, leader: u8) {
        self.latest += 1;
        self.decided_leader[self.latest as usize] = leader;
        self.decided_isr[self.latest as usize] = self.isr;
    }

    fn follow(&mut self, f: usize, l: usize) {
        let cut = (0..self.leo[f] as usize).rfind(|&o| self.log[f][o] == self.log[l][o]).map_or(0, |o| o + 1);
        self.log[f][cut..].fill(0);
        self.leo[f] = cut as u8;
        self.hw[f] = self.hw[f].min(cut as u8);
        self.epoch[f] = self.epoch[l];
        self.view[f] = self.decided_isr[self.epoch[l] as usize];
    }

    fn strong_isr(&self) -> bool {
        (0..REPLICAS).filter(|&l| self.leads(l)).all(|l| {
            self.hw[l] <= self.leo[l]
                && (0..REPLICAS)
                    .filter(|f| self.isr >> f & 1 == 1)
                    .all(|f| (0..self.hw[l] as usize).all(|o| self.log[f][o] == self.log[l][o]))
        })
    }
}

struct Atomic;

impl Model for Atomic {
    type State = State;
    type Action = State; // The next state itself, which spares a second pass.

    fn init_states(&self) -> Vec<State> {
        vec![State { isr: (1 << REPLICAS) - 1, ..State::default() }]
    }

    fn actions(&self, s: &State, next: &mut Vec<State>) {
        let mut add = |change: &dyn Fn(&mut State)| {
            let mut t = *s;
            change(&mut t);
            next.push(t);
        };
        let named = s.decided_leader[s.latest as usize];
        for l in 0..REPLICAS {
            let (bit, me) = (1 << l, l as u8 + 1);
            if (s.latest as usize) < EPOCHS && s.isr & bit != 0 {
                if named != me {
                    add(&|t| t.decide(me));
                }
                add(&|t| {
                    if named != me || t.isr != bit {
                        t.isr &= !bit;
                    }
                    t.decide(if named == me { 0 } else { named });
                });
            }
            for e in (s.epoch[l] + 1..=s.latest).filter(|&e| s.decided_leader[e as usize] == me) {
                add(&|t| (t.epoch[l], t.view[l]) = (e, s.decided_isr[e as usize]));
            }
            if !s.leads(l) {
                continue;
            }
            let (leo, hw) = (s.leo[l], s.hw[l]);
            if s.written < WRITES && (leo as usize) < LOG_SIZE {
                add(&|t| {
                    t.written += 1;
                    t.log[l][leo as usize] = t.written * 16 + s.epoch[l];
                    t.leo[l] += 1;
                });
            }
            let in_view = |f: usize| s.view[l] >> f & 1 == 1;
            let follows = |f: usize| s.epoch[f] == s.epoch[l];
            if hw < leo && (0..REPLICAS).all(|f| !in_view(f) || (follows(f) && s.leo[f] > hw)) {
                add(&|t| t.hw[l] += 1);
            }
            for f in (0..REPLICAS).filter(|&f| f != l) {
                if s.epoch[l] > s.epoch[f] {
                    add(&|t| t.follow(f, l));
                }
                if follows(f) && s.leo[f] < leo {
                    add(&|t| {
                        t.log[f][s.leo[f] as usize] = s.log[l][s.leo[f] as usize];
                        t.leo[f] += 1;
                        t.hw[f] = hw.min(t.leo[f]);
                    });
                }
                let shrinks = in_view(f) && (!follows(f) || s.leo[f] < leo);
                let may_grow = hw == leo || (hw < leo && s.log[l][hw as usize] % 16 == s.epoch[l]);
                let grows = !in_view(f) && follows(f) && s.leo[f] >= hw && may_grow;
                if s.epoch[l] == s.latest && (shrinks || grows) {
                    add(&|t| {
                        t.view[l] ^= 1 << f;
                        t.isr = t.view[l];
                    });
                }
            }
        }
    }

    fn next_state(&self, _: &State, next: State) -> Option<State> {
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("strong-isr", |_, s: &State| s.strong_isr())]
    }
}

fn main() {
    let threads = std::env::args().nth(1).map_or(1, |n| n.parse().expect("a number of threads"));
    let checker = Atomic.checker().threads(threads).spawn_bfs().join();
    checker.assert_properties();
    println!("{} states", checker.unique_state_count());
}
