"""The checks' messages, and the exercises' instructions, in Chinese."""

INSTRUCTIONS = {  # for each exercise's function, its docstring
    "row_sums": """建一个占位符，它能接收任意多行数据，每行 3 个浮点数；再求出每一行的和。

    把这两个张量都返回。提示：tf.reduce_sum 有一个 `axis` 参数。
    """,
    "convolve": "让方形卷积核在方形图片上滑动，每次移动 `stride` 格，不做填充。",
    "convolution_layer": """写出本课程网络的一层，输入图片的形状是 [张数, 高, 宽, 通道数]。

    为卷积核建一个 tf.Variable，用 tf.truncated_normal(shape) 之类的随机数作初始值；
    再建一个，给每个滤波器一个偏置。卷积时要让特征图大小不变，然后加上偏置，最后经过 tf.nn.relu。
    """,
    "max_pool": "对方形图片做 2x2 最大池化，使用 SAME 填充：5x5 的图片得到 3x3。",
    "fit_line": "计算图已经建好。请写出会话循环：训练 `steps` 步，然后返回 [w, b]。",
    "cross_entropy": "求正确类别为 `label` 时的损失。得分非常大时也要算得对。",
    "count_parameters": "把 5、32、64 和 1024 换成这四个数以后，本课程的网络有多少个参数？",
    "count_runs": """用一个保存在检查点里的变量，记录这个函数被调用了几次。

    如果 `restore` 为 True，就恢复 `runs`，否则初始化它。然后加一、保存，并返回它的值。
    """,
    "dropout": "以 `keep_prob` 的概率保留每个激活值，并且让它们的均值保持不变。",
    "centre_of_mass": "求图片能保持平衡的位置 (行, 列)。灰色像素比白色像素轻。",
    "brightness": "这个函数应当返回一张 28x28 图片的像素之和。请一个错误一个错误地把它修好。",
}
PLACEHOLDER = "replace this line with your code", "请把这一行换成你的代码"

MESSAGES = {
    "Correct!": "正确！",
    "Not yet: {problem}": "还不对：{problem}",
    "your function returned nothing. Is a `return` missing?": "函数没有返回值。是不是漏了 `return`？",
    "your function returned something other than the numbers that were asked for.": (
        "函数返回的不是题目要求的数。"
    ),
    "the file has no function called {name}.": "文件里没有名为 {name} 的函数。",
    "fill in {name}(), then run this again.": "请补全 {name}()，然后再运行一次。",
    "line {line}, `{code}`,": "第 {line} 行 `{code}`",
    "your code": "你的代码",
    "{place} raised {kind}: {error}": "{place}引发了 {kind}：{error}",
    "for {case}, {problem}\n{hint}": "对于{case}，{problem}\n{hint}",
    "the shape should be {wanted}, not {got}.": "形状应该是 {wanted}，而不是 {got}。",
    "the shape is right, but the numbers are not.": "形状是对的，但数值不对。",
    "expected\n{wanted}\nbut got\n{got}": "应该得到\n{wanted}\n实际得到\n{got}",
    # Lesson 1
    "return two tensors: the placeholder, and the sums. Do not run a session.": (
        "请返回两个张量：占位符和各行的和。不要运行会话。"
    ),
    "the first of the two must be the placeholder.": "两个返回值中，第一个必须是占位符。",
    "the placeholder holds {kind}. Use tf.float32.": "占位符的类型是 {kind}。请用 tf.float32。",
    "the placeholder's shape is {shape}. It needs rows and columns.": (
        "占位符的形状是 {shape}。它需要有行和列。"
    ),
    "the placeholder's shape is {shape}, but each row has 3 numbers.": (
        "占位符的形状是 {shape}，但每一行有 3 个数。"
    ),
    "the placeholder's shape is {shape}. Which size means 'any'?": (
        "占位符的形状是 {shape}。用什么表示“任意多”？"
    ),
    "Those are the sums of the columns. Try the other axis.": "这是各列的和。换另一个轴试试。",
    "That is the sum of everything. Give an `axis`.": "这是所有数的总和。请指定 `axis`。",
    "Those are the means, not the sums.": "这是均值，不是和。",
    # Lesson 2
    "a {side}x{side} picture, a {size}x{size} kernel and stride {stride}": (
        " {side}x{side} 的图片、{size}x{size} 的卷积核和步长 {stride}"
    ),
    "Move `stride` cells at a time.": "每次要移动 `stride` 格。",
    "The last place is missing: there are (h - f) // s + 1 each way.": (
        "少了最后一个位置：每个方向有 (h - f) // s + 1 个位置。"
    ),
    "Do not turn the kernel round.": "不要翻转卷积核。",
    "Rows and columns are swapped.": "行和列弄反了。",
    "Your result holds only whole numbers.": "你的结果里只有整数。",
    "return the layer's output, a tensor.": "请返回这一层的输出，它是一个张量。",
    "it needs two tf.Variables, {wanted}, but it has {shapes}.": (
        "需要两个 tf.Variable，形状是 {wanted}，但现在是 {shapes}。"
    ),
    "start the kernels random, or all learn the same.": "卷积核要随机初始化，否则它们学到的都一样。",
    "{filters} kernels of {size}x{size}": " {filters} 个 {size}x{size} 的卷积核",
    "The ReLU is missing.": "少了 ReLU。",
    "The biases are not added.": "没有加上偏置。",
    "Add the biases before the ReLU.": "偏置要加在 ReLU 之前。",
    'Use padding="SAME".': '请用 padding="SAME"。',
    "Use a stride of 1, and no pooling.": "步长要用 1，并且不要池化。",
    # Lesson 3
    "Take the largest of each window, not the mean.": "每个窗口要取最大值，而不是均值。",
    "Cells beyond the edge are not zeros: ignore them.": "边缘以外的格子不是零，请忽略它们。",
    "The last window hangs over the edge, and still counts.": "最后一个窗口伸出了边缘，但它仍然要算。",
    # Lesson 4
    "it breaks for {scores}. Subtract the largest score, and use log(a/b) = log a - log b.": (
        "得分为 {scores} 时算不出来。请先减去最大的得分，并利用 log(a/b) = log a - log b。"
    ),
    "scores {scores} and label {label}": "得分 {scores} 和标签 {label}",
    "The minus sign is missing.": "少了负号。",
    "That is the probability. Take minus its logarithm.": "这是概率。还要取对数再取负号。",
    "Use the natural logarithm, np.log.": "请用自然对数 np.log。",
    "{steps} steps": "训练 {steps} 步",
    "Nothing was learned. Fetch `train`, not only the loss.": "什么也没学到。要获取 `train`，不能只获取损失。",
    "That is one step. Initialise once, before the loop.": "这只相当于一步。请在循环之前初始化一次。",
    "That is one step too few. Fetch w and b after the loop.": "少了一步。请在循环之后获取 w 和 b。",
    "That is one step too many.": "多了一步。",
    "Each step was taken twice. Fetch `train` in one run only.": (
        "每一步都走了两次。只在一次运行里获取 `train`。"
    ),
    # Lesson 5
    "Every filter and every unit has a bias too.": "每个滤波器和每个单元还各有一个偏置。",
    "The ten output units have biases too.": "十个输出单元也有偏置。",
    "The output layer is missing.": "少了输出层。",
    "The second layer's kernels have a layer for each of the first one's maps.": (
        "第一层的每张特征图，在第二层的卷积核里都对应一个通道。"
    ),
    "There are two poolings, so the maps are 7x7.": "池化有两次，所以特征图是 7x7。",
    "no checkpoint was saved at that path.": "这个路径下没有保存检查点。",
    "the first call": "第一次调用",
    "the saved count": "保存下来的次数",
    "a checkpoint that holds {start}": "存着 {start} 的检查点",
    "starting afresh": "从头开始的情况",
    "Run `add_one` before reading.": "读取之前要先运行 `add_one`。",
    "Save after adding one, not before.": "要先加一再保存，而不是先保存。",
    "It started afresh. When restoring, do not initialise afterwards.": (
        "它从头开始了。恢复之后不要再初始化。"
    ),
    "Save after restoring too.": "恢复之后同样要保存。",
    # Lesson 6
    "the shape has changed. Set activations to 0; remove none.": "形状变了。要把激活值设为 0，而不是删掉。",
    "at keep_prob {keep_prob}, {share:.0%} of the activations were kept.": (
        "keep_prob 为 {keep_prob} 时，保留了 {share:.0%} 的激活值。"
    ),
    "Divide those that are kept by keep_prob.": "保留下来的激活值要除以 keep_prob。",
    "the same ones are dropped every time. Choose them at random.": "每次丢弃的都是同一批。请随机选择。",
    "choose for each activation by itself.": "每个激活值都要单独决定去留。",
    # Lesson 7
    "The row comes first, then the column.": "先写行，再写列。",
    "Grey pixels weigh less than white ones.": "灰色像素比白色像素轻。",
    "Divide by the total ink.": "要除以墨迹的总量。",
    "Rows and columns count from 0.": "行和列都从 0 数起。",
    # Lesson 8
    "the answer changes each time. Should dropout be on?": "每次的结果都不一样。随机失活应该开着吗？",
    "a random picture": "一张随机图片",
}
