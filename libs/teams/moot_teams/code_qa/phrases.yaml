no_repo:
  en: There is no code to search. Give a folder with `--repo PATH`, to `moot ask`, `moot chat` or `moot up`.
  zh-Hans: 没有可搜索的代码。请在 `moot ask`、`moot chat` 或 `moot up` 后用 `--repo PATH` 指定文件夹。
  zh-Hant: 沒有可搜尋的程式碼。請在 `moot ask`、`moot chat` 或 `moot up` 後用 `--repo PATH` 指定資料夾。
repo_gone:
  en: "The folder {folder} cannot be read. Give another with `--repo PATH`."
  zh-Hans: "无法读取文件夹 {folder}。请用 `--repo PATH` 另行指定。"
  zh-Hant: "無法讀取資料夾 {folder}。請用 `--repo PATH` 另行指定。"
indexing:
  en: "Indexing: {done} of {total} files"
  zh-Hans: "正在建立索引：{done}/{total} 个文件"
  zh-Hant: "正在建立索引：{done}/{total} 個檔案"
best_places:
  en: "These places in the code fit the question best. No model has read them."
  zh-Hans: 以下是代码中与问题最相关的位置，未经模型分析。
  zh-Hant: 以下是程式碼中與問題最相關的位置，未經模型分析。
nothing_found:
  en: Nothing in the code matches the question. Try the name of a function, a class or a file.
  zh-Hans: 代码中没有找到相关内容。请试试函数名、类名或文件名。
  zh-Hant: 程式碼中沒有找到相關內容。請試試函式、類別或檔案的名稱。
declined:
  en: I answer questions about the code. Name a function, a class or a file to begin.
  zh-Hans: 我负责回答有关代码的问题。请给出函数名、类名或文件名。
  zh-Hant: 我負責回答有關程式碼的問題。請提供函式、類別或檔案的名稱。
