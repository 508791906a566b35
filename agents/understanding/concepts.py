"""Classes of Chinese words that mean much the same to a shop, so that what is learned of one holds for the rest."""

import re

MARK = "@"  # No word starts with it.

# Where two classes match at the same place the first wins, so 退款 has to come before 退.
CONCEPTS = {
    # What the message is about.
    "invoice": "发票|[开专普补增]票|抬头|税号|报销|行程单|收据",
    "price_match": "价保|保价|价格保护|[退补]差价",
    "coupon": "优惠[券卷劵]|[券劵]|[的张领用]卷|红包|京豆|积分|满减",
    "offer": "优惠|活动|促销|打折|折扣|秒杀|预售|拼[团购单]",
    "gift": "赠品|礼品(?!卡)|赠送",
    "postage": "[运邮]费|快递费|[包免]邮",
    "fee": "[收免]费|费用|手续费|利息|服务费",
    "credit": "白条|花呗|金条|分期|额度|还款|逾期|账单",
    "wallet": "银行卡?|信用卡|微信|支付宝|余额|钱包|零钱|小金库|礼品卡|e卡|原路",
    "account": "[账帐][号户]|密码|实名|认证|登[录陆]|注[册销]|会员|plus|[解换]绑|绑定|提现",
    "warranty": "保修|质保|延保|联保|保险|无理由",
    "install": "安装|[来包]装|师傅",
    "trade_in": "回收|以旧换新",
    "top_up": "充值|话费|流量|点卡",
    "dispute": "纠纷|仲裁|介入|投诉|举报|申诉|赔偿|曝光|消协|欺[诈骗]",
    "staff": "人工|真人|活人|主管|经理|专员|负责人|领导|后台",
    "call": "[打回来][个过]?电话?|致电|联系|回复|答复|回消息",
    "lock": "[解被]锁|锁[定住单]|冻结|解冻|被盗",
    "note": "备注|留言|登记|反馈|叮嘱",
    "address": "地[址点止]|门牌|收[货件]人|收[货件]信息|联系人",
    "phone": "手机号码?|电话号?码?|号码|联系方式",
    "collect": "自提|自取|代[收领签取]|驿站|快递柜|门卫|站点",
    "pick_up": "取[件货走]|上门",
    "refuse": "拒[收签]",
    "undo": "撤[销回]|恢复|误[点操]作?|点错|错点|不小心",
    "cancel": "取[消销]|[撤退]单|撤[掉了]|退订|作废|拦截",
    "unwanted": "不[想需]?[要买]了",
    "resend": "补[发寄]|重新?[发寄]",
    "swap": "换[货新]|调换|退换",
    "repair": "[返维送寄报]修|检测|售后|服务单|修(?!改)",
    "money_back": "退[款钱费]|返[还回款]|退还",
    "send_back": "退[货回掉]?|寄回",
    "review": "审核|处理|受理|通过|进[度展]|结果|驳回|拒绝|同意",
    "apply": "申请|提交",
    "credited": "到[账帐]",
    "change": "[修更]改|更换|变更|[改换]",
    "stock": "[有没无缺现补来进]货|库存|[上下]架",
    "ship": "发[货出]|出库|寄出|揽收|调[货拨]|[配拣]货|打包",
    "deliver": "[配派]送|送[货到达来]|派件|到货|[能会]到|物流|快递|包裹",
    "receive": "[收拿]到|签收|到手|收货|拆开|打开",
    "misdelivery": "[发送寄给]错|[少漏]发",
    "damage": "[坏碎破裂烂漏瘪]|[划刮]痕|磕碰|瑕疵|掉漆|过期|发霉|变质|质量问题|故障|不亮",
    "mistake": "[买拍下选填写弄][错多重]",
    "order": "[订定]单|[这那][个笔]?单|单子",
    "pay": "[支已]付|付[款钱了过]|扣[款费了]",
    "buy": "下单|购买|订购|[买拍]",
    "money": "金额|全款|货款|[钱款](?![式的])",
    "price": "多少钱|价[格钱]|便宜|划算|[降涨调]价|贵",
    "compare": "区别|差别|不同|哪[个款种]好|推荐",
    "feature": "型号|尺[寸码]|颜色|款式|材质|接口|功能|容量|配置|规格|[这那哪]一?款",
    "thanks": "谢谢|[感多]谢|辛苦|好评|评价|五星",
    # What is said of it.
    "when": "(?:什么|啥)时[候间]?|何时|几[时号天点]|多久|多长时间|哪天",
    "why": "为[什啥何]么?|怎么[还又没不]|咋[还又没不]|[怎咋]么?回事",
    "how": "怎[么样]|如何|咋|在哪[里儿]?",
    "unable": "[不没][能法]|无法|不了|找不[到着]|不让",
    "still": "还[没不是在未]|一直|迟迟|仍然",
    "already": "已经?|[过好]了",
    "earlier": "刚[刚才]?|昨[天晚]|前[天几两]|之前|上[次回周]",
    "soon": "现在|[今明后]天|马上",
    "usually": "一般|通常|正常|规[定则]|政策|流程|条件|支持",
    "may": "可不可以|能不能|可以|[能可]否|能",
    "look": "查[询看一下]?|看[看一下]",
    "please": "帮[我忙]?|麻烦|给我|请(?!问)",
    "want": "[想要]要|[我想]要|我想(?![问咨])|需要",
    "hurry": "尽快|[赶加]?急|赶[紧快]|快点|催|太慢",
    "whether": "是不是|是否|有没有|[吗嘛]|(?<![怎什这那多要])么|[是对]吧",
}

_CONCEPT = re.compile("|".join(f"(?P<{name}>{words})" for name, words in CONCEPTS.items()))


def concepts(normalised: str) -> list[str]:
    """The classes that a message uses, sorted: "退款啥时到" gives "@money_back" and "@when"."""
    return sorted({f"{MARK}{match.lastgroup}" for match in _CONCEPT.finditer(normalised)})
