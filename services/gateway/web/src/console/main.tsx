import { mount } from "../ui/mount";
import { Console } from "./Console";
import { InChosenLanguage } from "./language";
import { followSignInLink } from "./session";
import "./console.css";

followSignInLink();
addEventListener("hashchange", followSignInLink);
mount(
  <InChosenLanguage>
    <Console />
  </InChosenLanguage>,
);
