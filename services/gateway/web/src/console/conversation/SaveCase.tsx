import type { MootEvent, TurnCase } from "@moot/client";
import { FlaskConical } from "lucide-react";
import { defineWords } from "../../text/words";
import { saveFile } from "../../ui/saveFile";
import { Act } from "../Act";
import { moot } from "../session";

const useWords = defineWords(
  {
    save: (turn: number) => `Save turn ${turn} as a test case`,
    warning:
      "The file holds personal data: this client's messages, and what was remembered about them. Erasing the client will not reach it. Put it in the team's evals folder. To choose another turn, move the slider.",
  },
  {
    save: (turn) => `将第 ${turn} 轮存为测试用例`,
    warning:
      "文件含有个人数据：这位客户的消息，以及系统记住的资料。日后删除该客户的数据时，不会删除此文件。请把它放进团队的 evals 文件夹。如需选择其他轮次，请拖动滑块。",
  },
  {
    save: (turn) => `將第 ${turn} 回合存為測試案例`,
    warning:
      "檔案載有個人資料：這位客戶的訊息，以及系統記住的資料。日後刪除該客戶的資料時，不會刪除此檔案。請把它放進團隊的 evals 資料夾。如要選擇其他回合，請拖動滑桿。",
  },
);

/** Downloads the last turn that has ended among these events, as a case for `moot eval`. */
export function SaveCase({ path, events }: { path: string; events: MootEvent[] }) {
  const words = useWords();
  const turnId = events.findLast(({ type }) => type === "end")?.turnId;
  const number = events.filter(({ type }) => type === "turn_start").findIndex((start) => start.turnId === turnId) + 1;
  if (!number) return null;

  async function save() {
    const { text, fileName } = await moot.http.request<TurnCase>("GET", `${path}/turns/${turnId}/case`);
    saveFile(new Blob([text]), fileName);
  }
  return (
    <Act does={save} confirm={words.warning} effect="save-case" downloads>
      <FlaskConical /> {words.save(number)}
    </Act>
  );
}
