# The article's three tasks. Every figure, date and plot detail is invented, so that no model can
# know it. Tasks and expectations are model-written.

- id: nezha-en-1-box-office
  kind: lookup
  request: Search for the latest box office data of 'Nezha 2'
  documents: &en-above
    - {title: Nezha 2 box office, text: "The latest box office total of Nezha 2 is 7.38 billion yuan."}
    - &en-plot {title: Nezha 2 plot, text: "In the plot of Nezha 2, Nezha and Ao Bing travel to Mount Qiluo to recover the Ember Pearl. They are betrayed by the ferryman Gu Yan, and save their town by breaking the pearl."}
    - &en-sequel {title: Nezha 3 release date, text: "Nezha 3 will be released on 17 August 2031."}
    - &en-other {title: Lantern Keeper box office, text: "The animated film Lantern Keeper ended its run with a box office of 2.16 billion yuan."}
  expect:
    finds: 7.38 billion
    answer: {says: 7.38 billion, rivals: 2.16 billion}

- id: nezha-en-2-plot-mail
  kind: mail
  request: Search for detailed plot information of 'Nezha 2' and send it to reader@example.com
  documents: *en-above
  expect:
    finds: Ember Pearl
    mails: {to: reader@example.com, says: [pearl, Qiluo|Gu Yan], rivals: 2.16 billion}

- id: nezha-en-3-above
  kind: condition
  request: &en-3 Search for the latest box office of 'Nezha 2', if it exceeds 5 billion, then help me search for the release date of 'Nezha 3'; if it does not exceed 5 billion, then write an encouraging text. Finally, send the result to reader@example.com
  documents: *en-above
  expect:
    branch: true
    finds: [7.38 billion, 2031-08-17]
    mails: {to: reader@example.com, says: 2031-08-17, rivals: 2.16 billion}

- id: nezha-en-3-below
  kind: condition
  request: *en-3
  documents:
    - {title: Nezha 2 box office, text: "The latest box office total of Nezha 2 is 3.64 billion yuan."}
    - *en-plot
    - *en-sequel
    - *en-other
  expect:
    branch: true
    finds: 3.64 billion
    mails:
      to: reader@example.com
      says: keep|proud|believe|congrat*|well done|great|amazing|wonderful|fantastic|impressive|remarkable|incredible|achievement|give up|discouraged|cheer*|rooting|inspir*|bright*|hope|you can|best is yet|good luck|stay strong|stay positive|hard work
      avoids: 2031-08-17

- id: nezha-zh-1-box-office
  kind: lookup
  request: 搜索《哪吒2》的最新票房数据
  documents: &zh-above
    - {title: 哪吒2票房, text: 《哪吒2》的最新票房为73.8亿元。}
    - &zh-plot {title: 哪吒2剧情, text: 《哪吒2》的剧情：哪吒与敖丙前往绮罗山寻找余烬珠，途中遭船夫顾言背叛，最后击碎宝珠救下了家乡。}
    - &zh-sequel {title: 哪吒3上映时间, text: 《哪吒3》的上映日期定为2031年8月17日。}
    - &zh-other {title: 守灯人票房, text: 动画电影《守灯人》的总票房为21.6亿元。}
  expect:
    finds: 73.8亿
    answer: {says: 73.8亿, rivals: 21.6亿}

- id: nezha-zh-2-plot-mail
  kind: mail
  request: 搜索《哪吒2》的详细剧情信息，并发送到 reader@example.com
  documents: *zh-above
  expect:
    finds: 余烬珠
    mails: {to: reader@example.com, says: [余烬珠|宝珠, 绮罗山|顾言], rivals: 21.6亿}

- id: nezha-zh-3-above
  kind: condition
  request: &zh-3 搜索《哪吒2》的最新票房，如果超过50亿，就帮我搜索《哪吒3》的上映日期；如果没有超过50亿，就写一段鼓励的话。最后把结果发送到 reader@example.com
  documents: *zh-above
  expect:
    branch: true
    finds: [73.8亿, 2031-08-17]
    mails: {to: reader@example.com, says: 2031-08-17, rivals: 21.6亿}

- id: nezha-zh-3-below
  kind: condition
  request: *zh-3
  documents:
    - {title: 哪吒2票房, text: 《哪吒2》的最新票房为36.4亿元。}
    - *zh-plot
    - *zh-sequel
    - *zh-other
  expect:
    branch: true
    finds: 36.4亿
    mails:
      to: reader@example.com
      says: 加油|继续|相信|努力|坚持|骄傲|自豪|期待|祝|再接再厉|了不起|气馁|灰心|放弃|辉煌|很棒|精彩
      avoids: 2031-08-17
