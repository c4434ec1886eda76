"""LangChain's `create_agent` on a model that has no function calling.

python examples/with_create_agent.py http://localhost:11434/v1 deepseek-r1:7b
"""

import sys

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from agent import ReActModel
from agent.tools import calculator

url, name = sys.argv[1:]
model = ChatOpenAI(model=name, base_url=url, api_key="none")
agent = create_agent(ReActModel(model=model, thinks="r1" in name), [calculator])
print(agent.invoke({"messages": ["What is 15% of 1,200?"]})["messages"][-1].text)
