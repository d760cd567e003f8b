import { defineWords } from "../text/words";

export const useCrewWords = defineWords(
  {
    agents: "Agents",
    closing: "closing",
    toolCalls: (count: number) => `${count} tool ${count === 1 ? "call" : "calls"}`,
    mailFrom: (name: string) => `Mail from ${name}`,
    to: "to",
    noText: "No text",
    /** Of a member's status and a mail's type. Each is its own name in English. */
    names: {} as Record<string, string>,
  },
  {
    agents: "智能体",
    closing: "正在结束",
    toolCalls: (count) => `调用工具 ${count} 次`,
    mailFrom: (name) => `${name} 的消息`,
    to: "发给",
    noText: "没有文字",
    names: {
      ...{ idle: "空闲", working: "工作中", waiting: "等待中", closed: "已结束", terminated: "已终止" },
      ...{ task: "任务", message: "消息", question: "提问", answer: "回答" },
      ...{ progress: "进展", result: "结果", command: "命令", bounce: "退回" },
    },
  },
  {
    agents: "代理",
    closing: "正在結束",
    toolCalls: (count) => `使用工具 ${count} 次`,
    mailFrom: (name) => `${name} 的訊息`,
    to: "傳給",
    noText: "沒有文字",
    names: {
      ...{ idle: "閒置", working: "工作中", waiting: "等待中", closed: "已結束", terminated: "已終止" },
      ...{ task: "任務", message: "訊息", question: "提問", answer: "回答" },
      ...{ progress: "進度", result: "結果", command: "指令", bounce: "退回" },
    },
  },
);
