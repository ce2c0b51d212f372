//! Plausible rules that are not the manual's. With any of them, the test must fail.

macro_rules! wrong_rules {
    ($($name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum WrongRule {
            $($name,)*
        }

        impl WrongRule {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

wrong_rules! {
    ConstrainedSystemsMoveDown,
    ConditionsAreCheckedForEachSystem,
    EdgesIgnoreOuterBlocks,
    ReadersThatAreOffKeepTheirEvents,
    ReadersSkipOnlyWhenTheirPhaseRuns,
    PeriodsDoNotCatchUp,
    AnErrorDropsTheOwedSteps,
    ARestoreKeepsTheEdges,
    ScenesChangeOnceAFrame,
    AChangeKeepsHeldEvents,
    AReplacedSceneRunsAtOnce,
    TheFirstElementTakesTheEvents,
    ScalesOnlySwitch,
    APanicDropsTheOtherEvents,
    AFailedTickLosesItsStep,
    ARestartKeepsTheQueues,
    LoopsAreSplitNeedlessly,
    ReadersInLoopsSkipOnlyWhenTheyRun,
    ACallbackRereadsInALoop,
    AMatchedExpressionIsEvaluatedAgain,
    ChangingANameEndsItsArm,
    AChangeDropsWaitingEvents,
    InputIsReadLast,
    AnUpdateWithoutAStepSkipsAll,
    APauseHoldsEvents,
    APauseDropsAll,
    AnIdleCallbackHoldsItsOtherQueues,
    AFailedRoutineIsDone,
    AFailedRoutineStartsAgain,
    NothingWaitsForStartup,
    AConditionOutlivesItsScene,
    AScaleOfZeroIsAnIf,
    HooksStandOutside,
    PhasesInBracketsRepeatAlone,
    ACountIsReadBeforeEachRun,
    ACountOfZeroHoldsEvents,
    TheSubstepIsTheInnermost,
    TimeIsJudgedWithoutARun,
}
