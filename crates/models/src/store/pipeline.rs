//! A pipeline, and the list of the predictors that a file can hold.

use serde::{Deserialize, Serialize};

use super::parts::decision::Decision;
use super::parts::encoders::Encoders;
use super::parts::inputs::Inputs;
use super::parts::targets::TargetShape;
use super::predictors::{constant, cumulative, factors, linear, network, stack, trees};
use super::stored::{Stored, stored};
use crate::contract::{self, SharedPredictor};
use crate::learners;

stored! {
    pub struct Pipeline for contract::Pipeline {
        targets: Vec<TargetShape>,
        #[serde(default)]
        encoders: Encoders,
        inputs: Inputs,
        predictor: Predictor,
        decision: Decision,
        #[serde(default)]
        scores_by_gain: bool,
    }
}

macro_rules! predictors {
    ($($name:ident($stored:ty) for $working:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        enum Predictor {
            $($name(Box<$stored>),)*
            /// Such as the answers of an outside program. Writing it fails.
            #[serde(skip)]
            Unstorable,
        }

        impl Stored<SharedPredictor> for Predictor {
            fn of(fitted: &SharedPredictor) -> Self {
                $(if let Some(predictor) = fitted.of::<$working>() {
                    return Self::$name(Box::new(Stored::of(predictor)));
                })*
                Self::Unstorable
            }

            fn restore(self) -> Option<SharedPredictor> {
                match self {
                    $(Self::$name(stored) => Stored::<$working>::restore(*stored).map(SharedPredictor::new),)*
                    Self::Unstorable => None,
                }
            }
        }
    };
}

predictors! {
    Constant(constant::Constants) for learners::Constants,
    Cumulative(cumulative::Cumulative) for learners::Cumulative,
    Factors(factors::FactorModel) for learners::FactorModel,
    Linear(linear::Linear) for learners::Linear,
    Network(network::Networks) for learners::Networks,
    Stack(stack::Stacked<Pipeline>) for learners::Stacked,
    Trees(trees::Trees) for learners::Trees,
}
