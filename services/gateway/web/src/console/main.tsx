import { mount } from "../ui/mount";
import { Console } from "./Console";
import { followSignInLink } from "./session";
import "./console.css";

followSignInLink();
addEventListener("hashchange", followSignInLink);
mount(<Console />);
