//! Putting a searcher together.

use std::any::Any;
use std::fmt;

use tabiya_board::Position;
use tabiya_eval::{Evaluator, Guide, Score};
#[cfg(feature = "evaluators")]
use tabiya_player::{AnyEvaluator, PlayerConfig};
use tabiya_search::{Search, Searcher};

use crate::parts::Parts;

/// A searcher whose type an extension can ask for again.
pub(crate) trait AnySearch: Search + Any {}

impl<S: Search + Any> AnySearch for S {}

type StaticScore = Box<dyn FnMut(&Position) -> Score + Send>;

/// What an extension has installed.
pub(crate) struct Equipment {
    pub(crate) searcher: Box<dyn AnySearch>,
    pub(crate) static_score: StaticScore,
}

/// The builder of an engine's searcher: an extension installs one here, and finds the parts that the user's
/// options chose.
#[doc(alias = "builder")]
pub struct Rig<'a> {
    #[cfg_attr(
        not(any(feature = "evaluators", feature = "syzygy", feature = "tune")),
        expect(dead_code)
    )]
    parts: &'a Parts,
    slot: &'a mut Option<Equipment>,
    repeatable: bool,
}

impl<'a> Rig<'a> {
    pub(crate) fn new(parts: &'a Parts, slot: &'a mut Option<Equipment>, repeatable: bool) -> Self {
        Self { parts, slot, repeatable }
    }

    /// Whether this searcher is for `bench` or `genfens`, whose results must not depend on chance or on anything
    /// that the engine has learned.
    pub fn must_be_repeatable(&self) -> bool {
        self.repeatable
    }

    /// The evaluator that the options of [`Engine::with_evaluator_options`](crate::Engine::with_evaluator_options)
    /// choose.
    #[cfg(feature = "evaluators")]
    pub fn evaluator(&self) -> AnyEvaluator {
        self.parts.evaluators.evaluation.evaluator()
    }

    /// The evaluation and the tablebases that the options choose, for [`assemble`](Self::assemble).
    #[cfg(feature = "evaluators")]
    pub fn config(&self) -> PlayerConfig {
        let config = PlayerConfig::new(self.parts.evaluators.evaluation.clone());
        #[cfg(feature = "syzygy")]
        let config = config.with_tablebases(self.tables());
        config
    }

    /// Installs the searcher that `config` describes. It is compiled already, so this builds quicker than
    /// [`alpha_beta`](Self::alpha_beta).
    #[cfg(feature = "evaluators")]
    pub fn assemble(&mut self, config: &PlayerConfig) {
        #[cfg(feature = "tune")]
        let parameters = self.parameters();
        let evaluator = config.evaluation().evaluator();
        #[cfg_attr(not(feature = "tune"), expect(unused_variables))]
        let searcher = self.install(
            evaluator,
            |_| config.searcher(),
            |searcher, _| config.configure(searcher),
        );
        #[cfg(feature = "tune")]
        searcher.set_parameters(parameters);
    }

    /// The guide to the tables that the options of [`Engine::with_syzygy_options`](crate::Engine::with_syzygy_options)
    /// name, unless there are none or the search [must be repeatable](Self::must_be_repeatable).
    #[cfg(feature = "syzygy")]
    pub fn tables(&self) -> Option<tabiya_syzygy::TableGuide> {
        self.parts.tables.guide().filter(|_| !self.repeatable)
    }

    /// The search parameters that the options set. Only [`install`](Self::install) leaves them to its caller.
    #[cfg(feature = "tune")]
    pub fn parameters(&self) -> tabiya_search::Parameters {
        self.parts.tuning.parameters
    }

    /// Installs Tabiya's alpha-beta search with any evaluator and guide.
    pub fn alpha_beta<E: Evaluator + 'static, G: Guide + 'static>(
        &mut self,
        evaluator: E,
        guide: G,
    ) {
        #[cfg(feature = "tune")]
        let parameters = self.parameters();
        let first_guide = guide.clone();
        let build = |evaluator| Searcher::new(evaluator).with_guide(first_guide);
        let searcher = self.install(evaluator, build, Searcher::set_evaluator);
        searcher.set_guide(guide);
        #[cfg(feature = "tune")]
        searcher.set_parameters(parameters);
    }

    /// Installs any searcher, and returns it for further settings. One of the same type that is installed already
    /// is kept and given to `refit`; one of another type is dropped before `build` runs. The engine sets its
    /// threads and table size afterwards.
    #[expect(clippy::missing_panics_doc, reason = "the slot has just been given this type")]
    pub fn install<E: Evaluator + 'static, S: Search + 'static>(
        &mut self,
        evaluator: E,
        build: impl FnOnce(E) -> S,
        refit: impl FnOnce(&mut S, E),
    ) -> &mut S {
        let mut scorer = evaluator.clone();
        let static_score = Box::new(move |position: &Position| scorer.evaluate_fresh(position));
        let kept =
            self.slot.take().and_then(|old| (old.searcher as Box<dyn Any>).downcast::<S>().ok());
        let searcher = match kept {
            Some(mut searcher) => {
                refit(&mut searcher, evaluator);
                searcher
            }
            None => Box::new(build(evaluator)),
        };
        let installed: &mut dyn Any =
            &mut *self.slot.insert(Equipment { searcher, static_score }).searcher;
        installed.downcast_mut().expect("the searcher's own type")
    }
}

impl fmt::Debug for Rig<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rig").field("repeatable", &self.repeatable).finish_non_exhaustive()
    }
}
