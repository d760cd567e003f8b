import type { TeamView } from "../thread/teamView";
import { ACTION } from "./assessment";
import { Form } from "./Form";
import { fieldName, valueName } from "./facts";
import { Offer } from "./Offer";
import { Outcome } from "./Outcome";
import { Progress } from "./Progress";
import { REMIND, Reminder } from "./Reminder";
import { WORDS } from "./words";
import "./consulting.css";

export const consultingView: TeamView = {
  action: ACTION,
  words: (language) => WORDS[language],
  describe: (key, value, language) => [fieldName(key, language), valueName(key, value, language)],
  Progress,
  Offer,
  cards: { [REMIND]: Reminder },
  Form,
  Outcome,
};
